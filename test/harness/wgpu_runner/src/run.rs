//! Runs jobs, which the client has put in WebGPU's terms.

use std::collections::hash_map::{Entry, HashMap};

use serde_json::Value;

use crate::json::Json;
use crate::pipeline::{self, Pipeline, Stages};
use crate::resources::Resources;
use crate::{checked, Result};

fn create_groups(
    device: &wgpu::Device,
    resources: &mut Resources,
    pipeline: &Pipeline,
    job: &Value,
) -> Result<Vec<wgpu::BindGroup>> {
    let create = |(group, layout)| {
        let bound: Vec<_> = (job["bindings"].items().iter())
            .filter(|binding| binding["group"].number() == group)
            .map(|binding| Ok((binding["binding"].number(), resources.bind(binding)?)))
            .collect::<Result<_>>()?;
        let entries: Vec<_> = (bound.iter())
            .map(|(binding, resource)| wgpu::BindGroupEntry {
                binding: *binding,
                resource: resource.binding(),
            })
            .collect();
        Ok(device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        }))
    };
    (0..).zip(&pipeline.groups).map(create).collect()
}

fn cleared<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations {
        load: wgpu::LoadOp::Clear(value),
        store: wgpu::StoreOp::Store,
    }
}

fn begin_render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    resources: &mut Resources,
    render: &Value,
) -> Result<wgpu::RenderPass<'a>> {
    let (side, clear) = (render["size"].number(), render["clearValue"].number().into());
    let views: Vec<_> = (render["targets"].items().iter())
        .map(|target| {
            (!target.is_null())
                .then(|| resources.attachment(target, side))
                .transpose()
        })
        .collect::<Result<_>>()?;
    let ops = cleared(wgpu::Color {
        r: clear,
        g: clear,
        b: clear,
        a: clear,
    });
    let attach = |view| wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    Ok(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &views.iter().map(|view| view.as_ref().map(attach)).collect::<Vec<_>>(),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &resources.attachment(&render["depth"], side)?,
            depth_ops: Some(cleared(1.0)),
            stencil_ops: None,
        }),
        ..Default::default()
    }))
}

fn run_job(device: &wgpu::Device, queue: &wgpu::Queue, pipeline: &Pipeline, job: &Value) -> Result<Value> {
    let mut resources = Resources::new(device, queue);
    let groups = create_groups(device, &mut resources, pipeline, job)?;
    let (immediates, counts) = (job["immediates"].bytes()?, &job["counts"]);
    let mut encoder = device.create_command_encoder(&Default::default());
    // The two kinds of pass have these methods, but no trait, in common.
    macro_rules! set_state {
        ($pass:ident, $stages:ident) => {
            $pass.set_pipeline($stages);
            for (index, group) in (0..).zip(&groups) {
                $pass.set_bind_group(index, group, &[]);
            }
            if !immediates.is_empty() {
                $pass.set_immediates(0, &immediates);
            }
        };
    }
    match &pipeline.stages {
        Stages::Compute(stages) => {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            set_state!(pass, stages);
            pass.dispatch_workgroups(counts[0].number(), counts[1].number(), counts[2].number());
        }
        Stages::Render(stages) => {
            let vertices = resources.buffer(&job["vertices"], wgpu::BufferUsages::VERTEX)?;
            let mut pass = begin_render_pass(&mut encoder, &mut resources, &job["pipeline"]["render"])?;
            set_state!(pass, stages);
            if vertices.size() != 0 {
                pass.set_vertex_buffer(0, vertices.slice(..));
            }
            pass.draw(0..counts[0].number(), 0..counts[1].number());
        }
    }
    resources.submit(encoder)
}

/// For each job, what it wrote. A job without `counts` only creates its pipeline.
pub fn run_jobs(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    module: &wgpu::ShaderModule,
    jobs: &[Value],
) -> Result<Value> {
    let mut pipelines = HashMap::new();
    let run = |job: &Value| {
        let pipeline = match pipelines.entry(job["pipeline"].to_string()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(checked(device, || pipeline::create(device, module, &job["pipeline"]))?)
            }
        };
        match job.get("counts") {
            Some(_) => checked(device, || run_job(device, queue, pipeline, job)),
            None => Ok(Value::Null),
        }
    };
    jobs.iter().map(run).collect()
}
