//! What each view shows at a step, as shapes.
