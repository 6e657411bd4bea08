"""Times a compute shader on Vulkan, in the device's own memory. Like WebGPU, the device checks buffer bounds."""

import time
from dataclasses import asdict
from typing import Any

import vulkan as vk

from harness import Job, Outputs
from harness.job import Slot
from harness.vulkan_runner.device import Device, Handle, Scope
from harness.vulkan_runner.run import create_pipeline

ROUNDS = 5
ROUND_SECONDS = 0.1
MOST_DISPATCHES = 500


class DeviceMemory(Scope):
    """Each buffer has a twin that the host can read. It is made once, since new memory is slow at first."""

    def __init__(self, device: Device) -> None:
        super().__init__(device)
        self._twins: list[tuple[Handle, Handle, int]] = []
        self._made: dict[int, tuple[Handle, Any]] = {}

    def _allocate(self, size: int, flags: int) -> tuple[Handle, Handle]:
        uses = ("STORAGE_BUFFER", "UNIFORM_BUFFER", "TRANSFER_SRC", "TRANSFER_DST")
        buffer = self.create("Buffer", size=size, usage=sum(getattr(vk, f"VK_BUFFER_USAGE_{use}_BIT") for use in uses))
        needs = vk.vkGetBufferMemoryRequirements(self.device.handle, buffer)
        kinds = enumerate(self.device.memory_flags)
        kind = next(index for index, has in kinds if needs.memoryTypeBits >> index & 1 and has & flags == flags)
        memory = self.allocate(needs.size, kind)
        vk.vkBindBufferMemory(self.device.handle, buffer, memory, 0)
        return buffer, memory

    def buffer(self, data: bytes) -> tuple[Handle, Any]:
        if id(data) not in self._made:
            self._made[id(data)] = self._upload(data)
        return self._made[id(data)]

    def _upload(self, data: bytes) -> tuple[Handle, Any]:
        own, _ = self._allocate(len(data), vk.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)
        twin, memory = self._allocate(
            len(data), vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | vk.VK_MEMORY_PROPERTY_HOST_CACHED_BIT
        )
        view = vk.vkMapMemory(self.device.handle, memory, 0, len(data), 0)
        view[:] = data
        with self.commands() as commands:
            vk.vkCmdCopyBuffer(commands, twin, own, 1, [vk.VkBufferCopy(size=len(data))])
        self._twins.append((own, twin, len(data)))
        return own, view

    def read_back(self) -> None:
        with self.commands() as commands:
            for own, twin, size in self._twins:
                vk.vkCmdCopyBuffer(commands, own, twin, 1, [vk.VkBufferCopy(size=size)])


def time_on_vulkan(device: Device, spirv: bytes, job: Job) -> tuple[float, Outputs]:
    """The least seconds for one dispatch, and what the first one leaves."""
    point, stage = vk.VK_PIPELINE_BIND_POINT_COMPUTE, vk.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
    access = vk.VK_ACCESS_SHADER_READ_BIT | vk.VK_ACCESS_SHADER_WRITE_BIT
    between = [vk.VkMemoryBarrier(srcAccessMask=vk.VK_ACCESS_SHADER_WRITE_BIT, dstAccessMask=access)]
    request = asdict(job) | {"overrides": [(spec_id, value.to_bytes()) for spec_id, value in job.overrides.items()]}
    with DeviceMemory(device) as scope:
        module = scope.create("ShaderModule", codeSize=len(spirv), pCode=spirv)
        pipeline, layout = create_pipeline(scope, module, request)

        def dispatch(times: int) -> tuple[float, dict[Slot, Any]]:
            with scope.commands() as commands:
                vk.vkCmdBindPipeline(commands, point, pipeline)
                views = layout.bind(scope, commands, point, request)
                for _ in range(times):
                    vk.vkCmdDispatch(commands, *job.dispatch)
                    vk.vkCmdPipelineBarrier(commands, stage, stage, 0, 1, between, 0, None, 0, None)
                start = time.perf_counter()
            return (time.perf_counter() - start) / times, views

        _, views = dispatch(1)
        scope.read_back()
        outputs = {slot: bytes(view) for slot, view in views.items()}
        times = max(1, min(MOST_DISPATCHES, int(ROUND_SECONDS / dispatch(4)[0])))
        return min(dispatch(times)[0] for _ in range(ROUNDS)), outputs
