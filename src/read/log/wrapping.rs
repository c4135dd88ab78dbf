//! Notices a log whose long lines a terminal, a mail program or an editor has broken.

use super::prefix;
use super::topic::Topic;
use crate::ir::Diagnostic;
use crate::read::text::{Input, first_word};

/// Refuses a wrapped log. Joining its lines would be a guess, since other programs write to it too.
pub fn check<'a>(
    lines: impl Iterator<Item = &'a str> + Clone,
    input: Input,
) -> Result<(), Diagnostic> {
    let ours = lines.clone().filter(|line| prefix::split(line).is_some());
    let mut width = None;
    for (line, next) in lines.clone().zip(lines.skip(1)) {
        if next.starts_with("vkd3d:") || prefix::split(next).is_some() || !is_broken(line, next) {
            continue;
        }
        let width = *width.get_or_insert_with(|| ours.clone().map(str::len).max().unwrap_or(0));
        if line.len() + 1 + first_word(next.trim_ascii_start()).0.len() > width {
            let message = format!("this log's lines are wrapped at about {width} columns");
            let help = "open the file that vkd3d wrote, as with `2> trace.log`, and not a copy \
                        from a terminal or a mail";
            return Err(input.error(next, message, help));
        }
    }
    Ok(())
}

/// Whether a line that we read plainly goes on in the next.
fn is_broken(line: &str, next: &str) -> bool {
    let Some(line) = prefix::split(line).filter(|line| prefix::split_own(line.message).is_none())
    else {
        return false;
    };
    let (message, topic) = (line.message, Topic::of_function(line.function));
    if Topic::of_message(message) != topic {
        return false;
    }
    match topic {
        Topic::Structurizing | Topic::Materializing => !message.ends_with('.'),
        Topic::Graph => !message.ends_with([';', '{', '}']),
        Topic::Listing => {
            message.ends_with(',')
                || next.trim_ascii_start().starts_with('<')
                || message.matches(['<', '(', '[']).count()
                    > message.matches(['>', ')', ']']).count()
        }
        Topic::Other => false,
        _ => next.bytes().all(|byte| byte.is_ascii_digit() || b" .-".contains(&byte)),
    }
}
