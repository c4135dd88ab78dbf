//! The teaching tools: course analyses, lessons and exercises.

pub mod course;
pub mod exercise;
pub mod lesson;
