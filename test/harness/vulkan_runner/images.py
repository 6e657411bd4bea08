"""Images and samplers. Every image stays in the general layout."""

import re
from collections.abc import Sequence
from typing import Any

import vulkan as vk

from ..job import level_size, texel_size
from .device import Handle, Scope, barrier


def vulkan_format(name: str) -> int:
    """From WebGPU's name: `rg32float` is R32G32_SFLOAT."""
    if name == "rg11b10ufloat":
        return int(vk.VK_FORMAT_B10G11R11_UFLOAT_PACK32)
    match = re.fullmatch(r"([a-z]+)(\d+)([a-z]+)", name)
    assert match is not None
    channels, bits, kind = match.groups()
    layout = "".join(channel + bits for channel in ("d" if channels == "depth" else channels))
    return int(getattr(vk, f"VK_FORMAT_{layout}_{kind.replace('float', 'sfloat')}".upper()))


class Image:
    def __init__(self, scope: Scope, texel_format: str, dimension: str, size: Sequence[int], levels: int, usage: int):
        self._scope = scope
        self._format = texel_format
        self._dimension = dimension
        self._size = size
        self._layers = 1 if dimension == "3d" else size[2]
        self._aspect = vk.VK_IMAGE_ASPECT_DEPTH_BIT if "depth" in texel_format else vk.VK_IMAGE_ASPECT_COLOR_BIT
        self._image = scope.create(
            "Image",
            flags=vk.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT if "cube" in dimension else 0,
            imageType={"1d": vk.VK_IMAGE_TYPE_1D, "3d": vk.VK_IMAGE_TYPE_3D}.get(dimension, vk.VK_IMAGE_TYPE_2D),
            format=vulkan_format(texel_format),
            extent=self._extent(0),
            mipLevels=levels,
            arrayLayers=self._layers,
            samples=vk.VK_SAMPLE_COUNT_1_BIT,
            usage=usage | vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        )
        device = scope.device.handle
        memory = scope.allocate(vk.vkGetImageMemoryRequirements(device, self._image).size)
        vk.vkBindImageMemory(device, self._image, memory, 0)
        self._range = vk.VkImageSubresourceRange(aspectMask=self._aspect, levelCount=levels, layerCount=self._layers)
        self.view = scope.create(
            "ImageView",
            image=self._image,
            viewType=getattr(vk, "VK_IMAGE_VIEW_TYPE_" + dimension.upper().replace("-", "_")),
            format=vulkan_format(texel_format),
            subresourceRange=self._range,
        )

    def _extent(self, level: int) -> Any:
        width, height, depth = level_size(self._size, self._dimension, level)
        return vk.VkExtent3D(width=width, height=height, depth=depth // self._layers)

    def _region(self, level: int) -> list[Any]:
        layers = vk.VkImageSubresourceLayers(aspectMask=self._aspect, mipLevel=level, layerCount=self._layers)
        return [vk.VkBufferImageCopy(imageSubresource=layers, imageExtent=self._extent(level))]

    def initialize(self, commands: Handle, levels: Sequence[bytes] = ()) -> None:
        transition = vk.VkImageMemoryBarrier(
            dstAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT,
            newLayout=vk.VK_IMAGE_LAYOUT_GENERAL,
            image=self._image,
            subresourceRange=self._range,
        )
        stages = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
        vk.vkCmdPipelineBarrier(commands, stages, stages, 0, 0, None, 0, None, 1, [transition])
        for level, data in enumerate(levels):
            source = self._scope.buffer(data)[0]
            vk.vkCmdCopyBufferToImage(commands, source, self._image, vk.VK_IMAGE_LAYOUT_GENERAL, 1, self._region(level))
        barrier(commands)

    def read(self, commands: Handle) -> Any:
        """Memory that holds the first level once `commands` have run."""
        width, height, depth = self._size
        buffer, view = self._scope.buffer(bytes(width * height * depth * texel_size(self._format)))
        barrier(commands)
        vk.vkCmdCopyImageToBuffer(commands, self._image, vk.VK_IMAGE_LAYOUT_GENERAL, buffer, 1, self._region(0))
        return view


def create_sampler(scope: Scope, sampler: dict[str, Any]) -> Handle:
    """Repeats at the edges, as ../dawn_runner's does."""
    texel_filter = vk.VK_FILTER_LINEAR if sampler["linear"] else vk.VK_FILTER_NEAREST
    return scope.create(
        "Sampler",
        magFilter=texel_filter,
        minFilter=texel_filter,
        mipmapMode=vk.VK_SAMPLER_MIPMAP_MODE_LINEAR if sampler["linear"] else vk.VK_SAMPLER_MIPMAP_MODE_NEAREST,
        compareEnable=sampler["compares"],
        compareOp=vk.VK_COMPARE_OP_LESS,
        maxLod=32.0,
    )
