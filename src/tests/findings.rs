//! Inputs that the fuzzer found, reduced.

use crate::fuzzing;

#[test]
fn a_page_with_text_before_its_doctype_is_injected_once() {
    fuzzing::html(b"one<!doctype html>two");
}

#[test]
fn a_page_that_ends_inside_its_doctype_is_injected_once() {
    fuzzing::html(b"<!doctype h");
}
