"""Runs jobs, which arrive as the dictionary form of ../job.py's Job."""

from typing import Any

import vulkan as vk

from .descriptors import Layout, descriptor_types
from .device import Device, Handle, Scope
from .drawing import create_graphics_pipeline, record_draw
from .images import Image


def create_pipeline(scope: Scope, module: Handle, job: dict[str, Any]) -> tuple[Handle, Layout]:
    data, entries = b"", []
    for spec_id, value in job["overrides"]:
        entries.append(vk.VkSpecializationMapEntry(constantID=spec_id, offset=len(data), size=len(value)))
        data += value.ljust(8, b"\0")
    values = vk.VkSpecializationInfo(pMapEntries=entries or None, dataSize=len(data), pData=vk.ffi.from_buffer(data))
    stage = vk.VkPipelineShaderStageCreateInfo(
        stage=getattr(vk, f"VK_SHADER_STAGE_{job['draw']['stage'].upper() if job['draw'] else 'COMPUTE'}_BIT"),
        module=module,
        pName=job["entry"],
        pSpecializationInfo=values,
    )
    layout = Layout(scope, descriptor_types(job))
    if job["draw"]:
        pipeline = create_graphics_pipeline(scope, layout.handle, stage, job["draw"])
    else:
        infos = [vk.VkComputePipelineCreateInfo(stage=stage, layout=layout.handle)]
        pipeline = vk.vkCreateComputePipelines(scope.device.handle, vk.VK_NULL_HANDLE, 1, infos, None)[0]
    return scope.own("Pipeline", pipeline), layout


def _run(scope: Scope, job: dict[str, Any], pipeline: Handle, layout: Layout) -> Any:
    point = vk.VK_PIPELINE_BIND_POINT_GRAPHICS if job["draw"] else vk.VK_PIPELINE_BIND_POINT_COMPUTE
    with scope.commands() as commands:
        vk.vkCmdBindPipeline(commands, point, pipeline)
        writable = layout.bind(scope, commands, point, job)
        if job["draw"]:
            writable |= record_draw(scope, commands, job["draw"])
        else:
            vk.vkCmdDispatch(commands, *job["dispatch"])
        memories = {slot: item.read(commands) if isinstance(item, Image) else item for slot, item in writable.items()}
    return [(slot, bytes(memory)) for slot, memory in memories.items()]


def run_jobs(device: Device, spirv: bytes, jobs: list[dict[str, Any]]) -> list[Any]:
    results = []
    with Scope(device) as shared:
        module = shared.create("ShaderModule", codeSize=len(spirv), pCode=spirv)
        pipelines = {}
        for job in jobs:
            state = job["draw"] and job["draw"] | {"vertices": len(job["draw"]["vertices"])}
            key = repr((job["entry"], job["overrides"], descriptor_types(job), state))
            if key not in pipelines:
                pipelines[key] = create_pipeline(shared, module, job)
            with Scope(device) as scope:
                results.append(_run(scope, job, *pipelines[key]))
    return results
