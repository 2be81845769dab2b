//! Tests of cube.
