//! Does what `naga --keep-coordinate-space IN.spv OUT.wgsl` does between reading one file and writing the other.

use naga::valid::{Capabilities, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};
use std::{panic, slice, sync::Once};

fn translate(spirv: &[u8]) -> Option<String> {
    let options = naga::front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        block_ctx_dump_prefix: None,
    };
    let module = naga::front::spv::parse_u8_slice(spirv, &options).ok()?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .subgroup_stages(ShaderStages::all())
        .subgroup_operations(SubgroupOperationSet::all())
        .validate(&module)
        .ok()?;
    naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty()).ok()
}

/// Whether naga translates the module. A panic counts as a refusal.
///
/// # Safety
///
/// `spirv` must point to `size` readable bytes.
#[no_mangle]
pub unsafe extern "C" fn naga_translate(spirv: *const u8, size: usize) -> bool {
    static SILENCE_PANICS: Once = Once::new();
    SILENCE_PANICS.call_once(|| panic::set_hook(Box::new(|_| {})));
    let spirv = slice::from_raw_parts(spirv, size);
    panic::catch_unwind(|| std::hint::black_box(translate(spirv)).is_some()).unwrap_or(false)
}
