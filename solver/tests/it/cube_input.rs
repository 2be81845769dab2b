//! Tests of cube_input.
