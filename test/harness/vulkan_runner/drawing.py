"""Graphics pipelines and draws, by ../job.py's Draw."""

from typing import Any

import vulkan as vk

from ..job import CLEAR_VALUE, DEPTH_SLOT, TARGET_SET, VERTEX_FORMATS, Slot
from .device import Handle, Scope
from .images import Image, vulkan_format


def _formats_by_location(draw: dict[str, Any]) -> list[str | None]:
    formats = dict(draw["targets"])
    return [formats.get(location) for location in range(max(formats, default=-1) + 1)]


def create_graphics_pipeline(scope: Scope, layout: Handle, stage: Any, draw: dict[str, Any]) -> Handle:
    partner = vk.VkPipelineShaderStageCreateInfo(
        stage=vk.VK_SHADER_STAGE_FRAGMENT_BIT if draw["stage"] == "vertex" else vk.VK_SHADER_STAGE_VERTEX_BIT,
        module=scope.create("ShaderModule", codeSize=len(draw["partner_spirv"]), pCode=draw["partner_spirv"]),
        pName=draw["partner_entry"],
    )
    attributes = [
        vk.VkVertexInputAttributeDescription(location=at, format=vulkan_format(VERTEX_FORMATS[of]), offset=16 * at)
        for at, of in draw["attributes"]
    ]
    vertex_input = vk.VkPipelineVertexInputStateCreateInfo(
        pVertexBindingDescriptions=[
            vk.VkVertexInputBindingDescription(stride=len(draw["vertices"]) // draw["vertex_count"])
        ],
        pVertexAttributeDescriptions=attributes or None,
    )
    size = draw["size"]
    # The negative height gives Vulkan the orientation of WebGPU, where y points up.
    viewport = vk.VkPipelineViewportStateCreateInfo(
        pViewports=[vk.VkViewport(y=size, width=size, height=-size, maxDepth=1.0)],
        pScissors=[vk.VkRect2D(extent=vk.VkExtent2D(width=size, height=size))],
    )
    formats = [vulkan_format(name) if name else vk.VK_FORMAT_UNDEFINED for name in _formats_by_location(draw)]
    attachments = vk.VkPipelineRenderingCreateInfo(
        pColorAttachmentFormats=formats or None, depthAttachmentFormat=vk.VK_FORMAT_D32_SFLOAT
    )
    # The binding keeps alive only what a structure points to directly, so each of these needs a name.
    assembly = vk.VkPipelineInputAssemblyStateCreateInfo(topology=vk.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST)
    raster = vk.VkPipelineRasterizationStateCreateInfo(depthClampEnable=True, lineWidth=1.0)
    samples = vk.VkPipelineMultisampleStateCreateInfo(rasterizationSamples=vk.VK_SAMPLE_COUNT_1_BIT)
    depth = vk.VkPipelineDepthStencilStateCreateInfo(
        depthTestEnable=True, depthWriteEnable=True, depthCompareOp=vk.VK_COMPARE_OP_ALWAYS
    )
    blend = vk.VkPipelineColorBlendStateCreateInfo(
        pAttachments=[vk.VkPipelineColorBlendAttachmentState(colorWriteMask=0xF) for _ in formats] or None
    )
    info = vk.VkGraphicsPipelineCreateInfo(
        pNext=attachments,
        pStages=[stage, partner],
        pVertexInputState=vertex_input,
        pInputAssemblyState=assembly,
        pViewportState=viewport,
        pRasterizationState=raster,
        pMultisampleState=samples,
        pDepthStencilState=depth,
        pColorBlendState=blend,
        layout=layout,
    )
    return vk.vkCreateGraphicsPipelines(scope.device.handle, vk.VK_NULL_HANDLE, 1, [info], None)[0]


def record_draw(scope: Scope, commands: Handle, draw: dict[str, Any]) -> dict[Slot, Image]:
    """Returns the attachments."""
    size = draw["size"]
    images = {}

    def attach(slot: Slot, texel_format: str | None) -> Any:
        if texel_format is None:
            return vk.VkRenderingAttachmentInfo()
        if slot == DEPTH_SLOT:
            usage = vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
            clear = vk.VkClearValue(depthStencil=vk.VkClearDepthStencilValue(depth=1.0))
        else:
            usage = vk.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
            member = "float32" if texel_format.endswith("float") else "uint32"
            clear = vk.VkClearValue(color=vk.VkClearColorValue(**{member: [CLEAR_VALUE] * 4}))
        image = images[slot] = Image(scope, texel_format, "2d", (size, size, 1), 1, usage)
        image.initialize(commands)
        return vk.VkRenderingAttachmentInfo(
            imageView=image.view,
            imageLayout=vk.VK_IMAGE_LAYOUT_GENERAL,
            loadOp=vk.VK_ATTACHMENT_LOAD_OP_CLEAR,
            clearValue=clear,
        )

    colors = [attach((TARGET_SET, location), name) for location, name in enumerate(_formats_by_location(draw))]
    depth = attach(DEPTH_SLOT, "depth32float")
    area = vk.VkRect2D(extent=vk.VkExtent2D(width=size, height=size))
    info = vk.VkRenderingInfo(renderArea=area, layerCount=1, pColorAttachments=colors or None, pDepthAttachment=depth)
    vk.vkCmdBeginRendering(commands, info)
    vk.vkCmdBindVertexBuffers(commands, 0, 1, [scope.buffer(draw["vertices"])[0]], [0])
    vk.vkCmdDraw(commands, draw["vertex_count"], draw["instance_count"], 0, 0)
    vk.vkCmdEndRendering(commands)
    return images
