"""The process that talks to the Vulkan driver. ../vulkan.py is its client."""
