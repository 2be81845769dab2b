//! Tests of tws.
