//! Tests of corners_first.
