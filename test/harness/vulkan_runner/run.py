"""Runs jobs, which arrive as the dictionary form of ../job.py's Job."""

from typing import Any

import vulkan as vk

from .device import Device, Handle, Scope

_TYPES = {"storage": vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, "uniform": vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}


def _pipeline(scope: Scope, module: Handle, job: dict[str, Any]) -> tuple[Handle, Handle, list[Handle]]:
    stages = vk.VK_SHADER_STAGE_ALL
    set_layouts = []
    for index in range(max((b["slot"][0] + 1 for b in job["buffers"]), default=1)):
        bindings = [
            vk.VkDescriptorSetLayoutBinding(
                binding=b["slot"][1], descriptorType=_TYPES[b["kind"]], descriptorCount=1, stageFlags=stages
            )
            for b in job["buffers"]
            if b["slot"][0] == index
        ]
        set_layouts.append(scope.create("DescriptorSetLayout", pBindings=bindings or None))
    ranges = [vk.VkPushConstantRange(stageFlags=stages, size=256)]
    layout = scope.create("PipelineLayout", pSetLayouts=set_layouts, pPushConstantRanges=ranges)
    data, entries = b"", []
    for spec_id, value in job["overrides"]:
        entries.append(vk.VkSpecializationMapEntry(constantID=spec_id, offset=len(data), size=len(value)))
        data += value.ljust(8, b"\0")
    values = vk.VkSpecializationInfo(pMapEntries=entries or None, dataSize=len(data), pData=vk.ffi.from_buffer(data))
    stage = vk.VkPipelineShaderStageCreateInfo(
        stage=vk.VK_SHADER_STAGE_COMPUTE_BIT, module=module, pName=job["entry"], pSpecializationInfo=values
    )
    infos = [vk.VkComputePipelineCreateInfo(stage=stage, layout=layout)]
    pipeline = vk.vkCreateComputePipelines(scope.device.handle, vk.VK_NULL_HANDLE, 1, infos, None)[0]
    return scope.own("Pipeline", pipeline), layout, set_layouts


def _run(scope: Scope, job: dict[str, Any], pipeline: Handle, layout: Handle, set_layouts: list[Handle]) -> Any:
    sizes = [vk.VkDescriptorPoolSize(type=t, descriptorCount=64) for t in _TYPES.values()]
    pool = scope.create("DescriptorPool", maxSets=len(set_layouts), pPoolSizes=sizes)
    info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=set_layouts)
    sets = vk.vkAllocateDescriptorSets(scope.device.handle, info)
    views = []
    for b in job["buffers"]:
        buffer, view = scope.buffer(b["data"])
        if b["kind"] == "storage":
            views.append((b["slot"], view))
        writes = [
            vk.VkWriteDescriptorSet(
                dstSet=sets[b["slot"][0]],
                dstBinding=b["slot"][1],
                descriptorCount=1,
                descriptorType=_TYPES[b["kind"]],
                pBufferInfo=[vk.VkDescriptorBufferInfo(buffer=buffer, range=len(b["data"]))],
            )
        ]
        vk.vkUpdateDescriptorSets(scope.device.handle, 1, writes, 0, None)
    with scope.commands() as commands:
        point = vk.VK_PIPELINE_BIND_POINT_COMPUTE
        vk.vkCmdBindPipeline(commands, point, pipeline)
        vk.vkCmdBindDescriptorSets(commands, point, layout, 0, len(set_layouts), sets, 0, None)
        constants = job["push_constants"].ljust(256, b"\0")
        vk.vkCmdPushConstants(commands, layout, vk.VK_SHADER_STAGE_ALL, 0, 256, vk.ffi.from_buffer(constants))
        vk.vkCmdDispatch(commands, *job["dispatch"])
    return [(slot, bytes(view)) for slot, view in views]


def run_jobs(device: Device, spirv: bytes, jobs: list[dict[str, Any]]) -> list[Any]:
    results = []
    with Scope(device) as shared:
        module = shared.create("ShaderModule", codeSize=len(spirv), pCode=spirv)
        pipelines = {}
        for job in jobs:
            key = repr((job["entry"], job["overrides"], [(b["slot"], b["kind"]) for b in job["buffers"]]))
            if key not in pipelines:
                pipelines[key] = _pipeline(shared, module, job)
            with Scope(device) as scope:
                results.append(_run(scope, job, *pipelines[key]))
    return results
