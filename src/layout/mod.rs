//! Geometry for each view.
