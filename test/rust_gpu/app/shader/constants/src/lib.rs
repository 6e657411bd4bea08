//! Has no code, so no location in the module names this file.
#![no_std]

pub const BASE: u32 = 1000;
