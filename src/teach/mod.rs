//! The teaching tools: course analyses, lessons, exercises and the glossary.

pub mod course;
pub mod exercise;
pub mod glossary;
pub mod lesson;
