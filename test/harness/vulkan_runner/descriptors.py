"""A job's buffers, textures, samplers and push constants."""

from typing import Any

import vulkan as vk

from ..job import Slot
from .device import Handle, Scope
from .images import Image, create_sampler

_PUSH_CONSTANT_BYTES = 256


def descriptor_types(job: dict[str, Any]) -> dict[Slot, int]:
    types = {tuple(sampler["slot"]): vk.VK_DESCRIPTOR_TYPE_SAMPLER for sampler in job["samplers"]}
    for texture in job["textures"]:
        slot = tuple(texture["slot"])
        kind = "COMBINED_IMAGE_SAMPLER" if slot in types else texture["kind"].upper() + "_IMAGE"
        types[slot] = getattr(vk, f"VK_DESCRIPTOR_TYPE_{kind}")
    for buffer in job["buffers"]:
        types[tuple(buffer["slot"])] = getattr(vk, f"VK_DESCRIPTOR_TYPE_{buffer['kind'].upper()}_BUFFER")
    return types


class Layout:
    def __init__(self, scope: Scope, types: dict[Slot, int]) -> None:
        self._types = types
        self._set_layouts = []
        stages = vk.VK_SHADER_STAGE_ALL
        for index in range(max((slot[0] + 1 for slot in types), default=1)):
            bindings = [
                vk.VkDescriptorSetLayoutBinding(binding=slot[1], descriptorType=t, descriptorCount=1, stageFlags=stages)
                for slot, t in types.items()
                if slot[0] == index
            ]
            self._set_layouts.append(scope.create("DescriptorSetLayout", pBindings=bindings or None))
        ranges = [vk.VkPushConstantRange(stageFlags=stages, size=_PUSH_CONSTANT_BYTES)]
        self.handle = scope.create("PipelineLayout", pSetLayouts=self._set_layouts, pPushConstantRanges=ranges)

    def _allocate(self, scope: Scope) -> Any:
        sizes = [vk.VkDescriptorPoolSize(type=t, descriptorCount=1) for t in self._types.values()]
        pool = scope.create("DescriptorPool", maxSets=len(self._set_layouts), pPoolSizes=sizes or None)
        info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=self._set_layouts)
        return vk.vkAllocateDescriptorSets(scope.device.handle, info)

    def bind(self, scope: Scope, commands: Handle, point: int, job: dict[str, Any]) -> dict[Slot, Any]:
        """Creates and binds the resources. Returns the writable ones: a buffer's memory, or an Image."""
        writable: dict[Slot, Any] = {}
        buffer_infos = {}
        image_infos = {slot: vk.VkDescriptorImageInfo(imageLayout=vk.VK_IMAGE_LAYOUT_GENERAL) for slot in self._types}
        for buffer in job["buffers"]:
            slot = tuple(buffer["slot"])
            handle, view = scope.buffer(buffer["data"])
            buffer_infos[slot] = [vk.VkDescriptorBufferInfo(buffer=handle, range=len(view))]
            if buffer["kind"] == "storage":
                writable[slot] = view
        for texture in job["textures"]:
            slot = tuple(texture["slot"])
            usage = getattr(vk, f"VK_IMAGE_USAGE_{texture['kind'].upper()}_BIT")
            image = Image(
                scope, texture["format"], texture["dimension"], texture["size"], len(texture["levels"]), usage
            )
            image.initialize(commands, texture["levels"])
            image_infos[slot].imageView = image.view
            if texture["kind"] == "storage":
                writable[slot] = image
        for sampler in job["samplers"]:
            image_infos[tuple(sampler["slot"])].sampler = create_sampler(scope, sampler)

        sets = self._allocate(scope)
        for slot, descriptor_type in self._types.items():
            write = vk.VkWriteDescriptorSet(
                dstSet=sets[slot[0]],
                dstBinding=slot[1],
                descriptorCount=1,
                descriptorType=descriptor_type,
                pBufferInfo=buffer_infos.get(slot),
                pImageInfo=[image_infos[slot]],
            )
            vk.vkUpdateDescriptorSets(scope.device.handle, 1, [write], 0, None)
        vk.vkCmdBindDescriptorSets(commands, point, self.handle, 0, len(self._set_layouts), sets, 0, None)
        constants = job["push_constants"].ljust(_PUSH_CONSTANT_BYTES, b"\0")
        values = vk.ffi.from_buffer(constants)
        vk.vkCmdPushConstants(commands, self.handle, vk.VK_SHADER_STAGE_ALL, 0, len(constants), values)
        return writable
