//! Makes, from one list of strategies, the enums that stand for any of them.

/// Takes `Variant => Type`, for each type that implements [`Method`](super::Method).
macro_rules! strategies {
    ($($(#[doc = $doc:literal])+ $(#[$default:ident])? $variant:ident => $method:ty,)+) => {
        /// A way to structurize.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub enum Strategy {
            $($(#[doc = $doc])+ $(#[$default])? $variant,)+
        }

        /// One decision of a strategy. A [`Story`](crate::Story) puts each into words.
        #[derive(Clone, Copy, Debug)]
        pub struct Decision(AnyEvent);

        #[derive(Clone, Copy, Debug)]
        enum AnyEvent {
            $($variant(<$method as Method>::Event),)+
        }

        /// The decisions of one run, with what it takes to replay them.
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub(crate) enum Recording {
            $($variant($method, Vec<<$method as Method>::Event>),)+
        }

        impl Strategy {
            /// The default comes first.
            pub const ALL: [Self; [$(Self::$variant),+].len()] = [$(Self::$variant),+];

            pub(crate) fn about(self) -> &'static About {
                match self {
                    $(Self::$variant => &<$method>::ABOUT,)+
                }
            }

            fn draft(
                self,
                graph: &Graph,
                options: &Options,
                observer: &mut impl Observer<Decision>,
            ) -> Result<Draft, Deferral> {
                match self {
                    $(Self::$variant => {
                        let wrap = |event| Decision(AnyEvent::$variant(event));
                        Ok(<$method>::run(graph, options, &mut registry::Relay(observer, wrap))?.0)
                    })+
                }
            }

            pub(crate) fn record(
                self,
                graph: &Graph,
                options: &Options,
            ) -> Result<(Draft, Recording), Deferral> {
                match self {
                    $(Self::$variant => {
                        let mut events = Vec::new();
                        let (draft, kept) = <$method>::run(graph, options, &mut events)?;
                        Ok((draft, Recording::$variant(kept, events)))
                    })+
                }
            }
        }

        impl Decision {
            /// The stage in which it is made.
            pub fn stage(self) -> Stage {
                match self.0 {
                    $(AnyEvent::$variant(event) => <$method>::stage(event),)+
                }
            }
        }

        impl Recording {
            /// Asks something of the steps, whichever strategy's they are.
            pub(crate) fn ask<T>(&self, question: impl FnOnce(&dyn Steps) -> T) -> T {
                match self {
                    $(Self::$variant(kept, events) => question(&(kept, &events[..])),)+
                }
            }
        }
    };
}
pub(super) use strategies;

/// Passes each decision on to another observer, in that one's terms.
pub(super) struct Relay<'a, O, F>(pub &'a mut O, pub F);

impl<Own, Other, O, F> crate::trace::Observer<Own> for Relay<'_, O, F>
where
    O: crate::trace::Observer<Other>,
    F: Fn(Own) -> Other,
{
    const IS_LISTENING: bool = O::IS_LISTENING;

    #[inline]
    fn record(&mut self, decision: Own) {
        self.0.record(self.1(decision));
    }
}
