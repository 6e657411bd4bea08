//! The wgpu worker: `wgpu-runner REPLY_FD`. ../../worker.py describes the protocol, and ../../wgpu.py the requests.

mod json;
mod pipeline;
mod resources;
mod run;
mod scene;

use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::parent_id;
use std::time::Duration;
use std::{env, process, thread};

use pollster::block_on;
use serde_json::{json, Value};

use json::Json;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The device has only what the request names, so a reflection file that forgets a feature fails.
fn open_device(adapter: &wgpu::Adapter, request: &Value) -> Result<(wgpu::Device, wgpu::Queue)> {
    let limits = &request["limits"];
    let descriptor = wgpu::DeviceDescriptor {
        required_features: json::features(&request["features"])?,
        required_limits: if limits.is_null() {
            adapter.limits()
        } else {
            json::limits(limits, adapter.limits())?
        },
        // SAFETY: a fault in an experimental feature ends a process that is replaced when it dies.
        experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    };
    Ok(block_on(adapter.request_device(&descriptor))?)
}

/// Runs `work`, and fails with its error, or else with the first that wgpu reports meanwhile.
fn checked<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
    let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let result = work();
    match block_on(validation.pop()).or(block_on(internal.pop())) {
        Some(error) if result.is_ok() => Err(error.to_string().into()),
        _ => result,
    }
}

fn answer(adapter: &wgpu::Adapter, request: &Value) -> Result<Value> {
    let (device, queue) = open_device(adapter, request)?;
    let module = checked(&device, || pipeline::compile(&device, request["wgsl"].text()))?;
    run::run_jobs(&device, &queue, &module, request["jobs"].items())
}

/// A shader in an endless loop must not outlive a client that was killed.
fn end_with_parent() {
    let parent = parent_id();
    thread::spawn(move || {
        while parent_id() == parent {
            thread::sleep(Duration::from_secs(1));
        }
        process::abort();
    });
}

fn main() -> Result<()> {
    let descriptor = env::args().nth(1).ok_or("usage: wgpu-runner REPLY_FD")?.parse()?;
    // SAFETY: the client opened this descriptor for the replies, and nothing else here uses it.
    let mut replies = unsafe { File::from_raw_fd(descriptor) };
    end_with_parent();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = block_on(instance.request_adapter(&Default::default()));
    for line in io::stdin().lines() {
        let request = serde_json::from_str(&line?)?;
        let reply = match adapter.as_ref().map(|adapter| answer(adapter, &request)) {
            Ok(Ok(result)) => json!({ "result": result }),
            Ok(Err(error)) => json!({ "rejected": error.to_string() }),
            Err(error) => json!({ "missing": error.to_string() }),
        };
        replies.write_all(format!("{reply}\n").as_bytes())?;
    }
    Ok(())
}
