//! DXIL's operations, by the names that HLSL or DXIL's specification gives them.

use super::operands::last_word;
use super::resources::{Resource, Signature};
use super::{Llvm, callee, opcode};
use crate::ir::expression::{Effect, Expression, Statement, Storage};
use crate::read::bitcode::operation_name;
use crate::read::llvm::body::split_result;
use crate::read::llvm::metadata::integer;
use crate::read::llvm::syntax::items;
use crate::read::meaning::Dialect;
use std::borrow::Cow;

/// The functions that touch no memory.
const PURE: &str = "unary unaryBits binary binaryWithTwoOuts binaryWithCarryOrBorrow tertiary \
    quaternary isSpecialFloat dot2 dot3 dot4 bfi legacyF32ToF16 legacyF16ToF32 makeDouble \
    splitDouble getDimensions outputControlPointID primitiveID domainLocation viewID sampleIndex \
    dispatchRaysIndex dispatchRaysDimensions waveGetLaneIndex waveGetLaneCount loadInput";

/// `sample` of `@dx.op.sample.f32`.
pub fn function(callee: &str) -> Option<&str> {
    callee.trim_start_matches(['@', '"']).strip_prefix("dx.op.")?.split(['.', '"']).next()
}

impl<'a> Llvm<'a> {
    pub(super) fn dxil_call(
        &mut self,
        result: &'a str,
        function: &'a str,
        all: &[&'a str],
    ) -> Option<Statement<'a>> {
        let (&number, arguments) = all.split_first()?;
        if let ("storeOutput" | "storePatchConstant", &[id, row, column, value]) =
            (function, arguments)
        {
            let signature =
                if function == "storeOutput" { Signature::Output } else { Signature::Patch };
            if let Some(place) = self.element(signature, [id, row, column], None) {
                return Some(Statement::new(Some(place), self.operand(value)));
            }
        }
        let value = self.named_operand(function, arguments).unwrap_or_else(|| {
            let used =
                arguments.iter().rposition(|it| last_word(it) != "undef").map_or(0, |at| at + 1);
            let argument = |text: &&'a str| match last_word(text) {
                "undef" => Expression::literal("_"),
                _ => self.operand(text),
            };
            let arguments: Vec<_> = arguments[..used].iter().map(argument).collect();
            let shared = integer(number).and_then(|number| operation_name(number.into()));
            Expression::call(shared.map_or(function.into(), hlsl_name), effect(function), arguments)
        });
        Some(self.scope.assign(result, value))
    }

    /// What reads an input or gives a resource, as that input or resource.
    fn named_operand(&mut self, function: &str, arguments: &[&'a str]) -> Option<Expression<'a>> {
        let mut system_value = |name: &'static str| self.scope.slot(name, name, Storage::ReadOnly);
        Some(match (function, arguments) {
            ("threadId", &[axis]) => {
                system_value("SV_DispatchThreadID").component(integer(axis)? as usize)
            }
            ("groupId", &[axis]) => system_value("SV_GroupID").component(integer(axis)? as usize),
            ("threadIdInGroup", &[axis]) => {
                system_value("SV_GroupThreadID").component(integer(axis)? as usize)
            }
            ("flattenedThreadIdInGroup", []) => system_value("SV_GroupIndex"),
            ("loadInput", &[id, row, column, vertex]) => {
                let vertex = Some(vertex).filter(|it| last_word(it) != "undef");
                self.element(Signature::Input, [id, row, column], vertex)?
            }
            ("loadPatchConstant", &[id, row, column]) => {
                self.element(Signature::Patch, [id, row, column], None)?
            }
            ("annotateHandle" | "createHandleForLib", &[handle, ..]) => self.operand(handle),
            ("cbufferLoadLegacy", &[handle, register]) => {
                self.operand(handle).index(self.operand(register))
            }
            ("createHandle" | "createHandleFromBinding", &[.., index, is_non_uniform]) => {
                let Resource { name, first, count, .. } = self.resource(function, arguments)?;
                let resource = self.scope.slot(format!("resource {name}"), name, Storage::ReadOnly);
                let mut index = match (count, first) {
                    (Some(1), _) => return Some(resource),
                    (_, 0) => self.operand(index),
                    _ => self.operand(index).infix("-", Expression::literal(first.to_string())),
                };
                if last_word(is_non_uniform) == "true" {
                    index = Expression::pure("NonUniformResourceIndex", [index]);
                }
                resource.index(index)
            }
            _ => return None,
        })
    }

    /// The resource that a call creates a handle for.
    fn resource(&mut self, function: &str, arguments: &[&'a str]) -> Option<Resource<'a>> {
        match (function, arguments) {
            ("createHandle", &[class, id, ..]) => {
                self.resources.by_id(integer(class)?, integer(id)?)
            }
            ("createHandleFromBinding", &[binding, ..]) => {
                let fields = last_word(binding).strip_prefix('{').into_iter().flat_map(items);
                let field = |index| fields.clone().nth(index).map_or(Some(0), integer);
                self.resources.by_binding(field(3)?, field(2)?, field(0)?)
            }
            _ => None,
        }
    }

    /// Such as `input.TEXCOORD1.x`.
    fn element(
        &mut self,
        signature: Signature,
        [id, row, column]: [&'a str; 3],
        vertex: Option<&'a str>,
    ) -> Option<Expression<'a>> {
        let (element, column) =
            (self.resources.element(signature, integer(id)?)?, integer(column)?);
        let (name, storage) = match signature {
            Signature::Input => ("input", Storage::ReadOnly),
            Signature::Output => ("output", Storage::Memory),
            Signature::Patch => ("patch", Storage::Memory),
        };
        let mut place = self.scope.slot(name, name, storage);
        if let Some(vertex) = vertex {
            place = place.index(self.operand(vertex));
        }
        place = place.member(element.name);
        if element.rows > 1 {
            place = place.index(self.operand(row));
        }
        Some(if element.columns > 1 { place.component(column as usize) } else { place })
    }

    /// A part of what an operation gives.
    pub(super) fn dxil_component(
        &mut self,
        kind: &str,
        whole: &'a str,
        index: u32,
    ) -> Option<Expression<'a>> {
        let is_register = matches!(kind, "%dx.types.CBufRet.f32" | "%dx.types.CBufRet.i32");
        let member = if is_register { self.buffer_member(whole, index) } else { None };
        let is_vector = is_register || kind.contains("ResRet") || kind.ends_with("Dimensions");
        member.or_else(|| {
            let whole = self.operand(whole);
            Some(match index {
                ..4 if is_vector => whole.component(index as usize),
                _ => whole.member(format!("_{index}")),
            })
        })
    }

    /// The member of a constant buffer that a component of a loaded register belongs to.
    fn buffer_member(&mut self, load: &str, component: u32) -> Option<Expression<'a>> {
        let ("cbufferLoadLegacy", [handle, register]) =
            self.defining_call(load).and_then(|(name, all)| Some((name, *all.first_chunk()?)))?
        else {
            return None;
        };
        let mut creation = self.defining_call(last_word(handle))?;
        if creation.0 == "annotateHandle" {
            creation = self.defining_call(last_word(creation.1.first()?))?;
        }
        let buffer = self.resource(creation.0, &creation.1).filter(|it| it.count == Some(1))?;
        let (register, offset) = self.split_offset(register);
        let register = register.map(|register| self.operand(register));
        let byte = offset.checked_mul(16)?.checked_add(component.checked_mul(4)?)?;
        let slot = |name: String| {
            self.scope.slot(format!("member {} {name}", buffer.name), name, Storage::ReadOnly)
        };
        self.resources.member(buffer.kind, byte, register, slot)
    }

    /// An operand as a value, if it is no constant, plus a number.
    fn split_offset(&self, operand: &'a str) -> (Option<&'a str>, u32) {
        if let Some(number) = integer(operand) {
            return (None, number);
        }
        let sum = self.scope.definition(last_word(operand)).and_then(|text| {
            let mut terms = items(split_result(text).1.strip_prefix("add ")?);
            Some((terms.next(), integer(terms.next()?)?))
        });
        sum.unwrap_or((Some(operand), 0))
    }

    /// The function that gives a value, and its arguments after the opcode.
    fn defining_call(&self, value: &str) -> Option<(&'a str, Vec<&'a str>)> {
        let (callee, arguments) = callee(opcode(split_result(self.scope.definition(value)?).1).1)?;
        Some((function(callee)?, arguments.get(1..)?.into()))
    }
}

fn effect(function: &str) -> Effect {
    let reads = ["sample", "textureGather", "calculateLOD", "rayQuery_State"];
    if PURE.split(' ').any(|name| name == function) || function.starts_with("bitcast") {
        Effect::None
    } else if function.ends_with("Load") || reads.iter().any(|start| function.starts_with(start)) {
        Effect::Reads
    } else {
        Effect::Writes
    }
}

/// The name of an operation that shares its function with others.
fn hlsl_name<'a>(operation: String) -> Cow<'a, str> {
    Cow::Borrowed(match &*operation {
        "FAbs" => "abs",
        "Frc" => "frac",
        "Exp" => "exp2",
        "Log" => "log2",
        "Round_ne" => "round",
        "Round_ni" => "floor",
        "Round_pi" => "ceil",
        "Round_z" => "trunc",
        "FMax" | "IMax" => "max",
        "FMin" | "IMin" => "min",
        "FMad" | "IMad" => "mad",
        "DerivCoarseX" => "ddx_coarse",
        "DerivCoarseY" => "ddy_coarse",
        "DerivFineX" => "ddx_fine",
        "DerivFineY" => "ddy_fine",
        name if name.starts_with("Wave") || name.starts_with("Ray") => return operation.into(),
        _ => return operation.to_ascii_lowercase().into(),
    })
}
