"""A Vulkan device with every core feature on, and objects that are destroyed with their scope."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import vulkan as vk

Handle = Any


class Device:
    def __init__(self) -> None:
        application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
        self._instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
        physical = vk.vkEnumeratePhysicalDevices(self._instance)[0]
        properties = vk.vkGetPhysicalDeviceProperties(physical)
        self.name: str = properties.deviceName
        # Debian 12's computes OpSMod as OpSRem, for one. A layer may lower the API's version, but not the driver's.
        is_old = properties.apiVersion <= vk.VK_MAKE_VERSION(1, 3, 230) and properties.driverVersion >> 22 < 23
        if properties.deviceName.startswith("llvmpipe") and is_old:
            raise RuntimeError("the lavapipe of Mesa 22 gives wrong values")

        features13 = vk.VkPhysicalDeviceVulkan13Features()
        features12 = vk.VkPhysicalDeviceVulkan12Features(pNext=features13)
        features11 = vk.VkPhysicalDeviceVulkan11Features(pNext=features12)
        features = vk.VkPhysicalDeviceFeatures2(pNext=features11)
        vk.lib.vkGetPhysicalDeviceFeatures2(physical, vk.ffi.addressof(features))

        queues = [vk.VkDeviceQueueCreateInfo(queueFamilyIndex=0, pQueuePriorities=[1.0])]
        self.handle = vk.vkCreateDevice(physical, vk.VkDeviceCreateInfo(pNext=features, pQueueCreateInfos=queues), None)
        self.queue = vk.vkGetDeviceQueue(self.handle, 0, 0)

        wanted = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
        memory = vk.vkGetPhysicalDeviceMemoryProperties(physical)
        self.memory_flags = [memory.memoryTypes[i].propertyFlags for i in range(memory.memoryTypeCount)]
        self.memory_type = next(i for i, flags in enumerate(self.memory_flags) if flags & wanted == wanted)


class Scope(ExitStack):
    """Owns Vulkan objects."""

    def __init__(self, device: Device) -> None:
        super().__init__()
        self.device = device

    def own(self, kind: str, handle: Handle) -> Handle:
        self.callback(getattr(vk, f"vkDestroy{kind}"), self.device.handle, handle, None)
        return handle

    def create(self, kind: str, **fields: Any) -> Handle:
        """Calls vkCreateKIND with a VkKINDCreateInfo of `fields`."""
        info = getattr(vk, f"Vk{kind}CreateInfo")(**fields)
        return self.own(kind, getattr(vk, f"vkCreate{kind}")(self.device.handle, info, None))

    def allocate(self, size: int, memory_type: int | None = None) -> Handle:
        index = self.device.memory_type if memory_type is None else memory_type
        info = vk.VkMemoryAllocateInfo(allocationSize=size, memoryTypeIndex=index)
        memory = vk.vkAllocateMemory(self.device.handle, info, None)
        self.callback(vk.vkFreeMemory, self.device.handle, memory, None)
        return memory

    def buffer(self, data: bytes) -> tuple[Handle, Any]:
        """A buffer for any use that holds `data`, and a view of its memory."""
        usage = (
            vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
            | vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
            | vk.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT
            | vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT
            | vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT
        )
        buffer = self.create("Buffer", size=len(data), usage=usage)
        memory = self.allocate(vk.vkGetBufferMemoryRequirements(self.device.handle, buffer).size)
        vk.vkBindBufferMemory(self.device.handle, buffer, memory, 0)
        view = vk.vkMapMemory(self.device.handle, memory, 0, len(data), 0)
        view[:] = data
        return buffer, view

    @contextmanager
    def commands(self) -> Iterator[Handle]:
        """Yields a command buffer, then submits it and waits."""
        info = vk.VkCommandBufferAllocateInfo(commandPool=self.create("CommandPool"), commandBufferCount=1)
        buffers = vk.vkAllocateCommandBuffers(self.device.handle, info)
        vk.vkBeginCommandBuffer(buffers[0], vk.VkCommandBufferBeginInfo())
        yield buffers[0]
        barrier(buffers[0])
        vk.vkEndCommandBuffer(buffers[0])
        submits = [vk.VkSubmitInfo(pCommandBuffers=[buffers[0]])]
        vk.vkQueueSubmit(self.device.queue, 1, submits, vk.VK_NULL_HANDLE)
        vk.vkQueueWaitIdle(self.device.queue)


def barrier(commands: Handle) -> None:
    """Makes every write so far visible to later commands and to the host."""
    access = vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT | vk.VK_ACCESS_HOST_READ_BIT
    memory = [vk.VkMemoryBarrier(srcAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT, dstAccessMask=access)]
    stages = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
    vk.vkCmdPipelineBarrier(commands, stages, stages | vk.VK_PIPELINE_STAGE_HOST_BIT, 0, 1, memory, 0, None, 0, None)
