//! Runs a compute shader on the software Vulkan driver.
#![allow(unsafe_code, reason = "Vulkan is a C interface")]

use ash::prelude::VkResult;
use ash::{Device, Entry, vk};

/// It lives as long as the process, and so does all that it allocates but the buffers.
pub struct Driver {
    _library: Entry,
    device: Device,
    memory_type: u32,
}

impl Driver {
    pub fn open() -> VkResult<Self> {
        unsafe {
            let library = Entry::load().expect("libvulkan1 is installed");
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = library.create_instance(&info, None)?;
            let is_software = |&device: &_| {
                instance.get_physical_device_properties(device).device_type
                    == vk::PhysicalDeviceType::CPU
            };
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_software);
            let physical = physical.expect("mesa-vulkan-drivers is installed");
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let device = instance.create_device(physical, &info, None)?;
            let shared =
                vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let types = instance.get_physical_device_memory_properties(physical).memory_types;
            let memory_type = types.iter().position(|kind| kind.property_flags.contains(shared));
            Ok(Self { _library: library, device, memory_type: memory_type.unwrap() as u32 })
        }
    }

    /// Dispatches one workgroup on the two buffers, and returns the second.
    pub fn run(&self, code: &[u32], contents: [&[u32]; 2]) -> VkResult<Vec<u32>> {
        let device = &self.device;
        unsafe {
            let buffers = [self.buffer(contents[0])?, self.buffer(contents[1])?];
            let (set_layout, set) = self.bind(buffers.map(|(buffer, ..)| buffer))?;
            let set_layouts = [set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info, None)?;
            let info = vk::ShaderModuleCreateInfo::default().code(code);
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(device.create_shader_module(&info, None)?)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipelines = device.create_compute_pipelines(Default::default(), &[info], None);
            let pipeline = pipelines.map_err(|(_, error)| error)?[0];

            let pool = device.create_command_pool(&Default::default(), None)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?;
            let compute = vk::PipelineBindPoint::COMPUTE;
            device.begin_command_buffer(commands[0], &Default::default())?;
            device.cmd_bind_pipeline(commands[0], compute, pipeline);
            device.cmd_bind_descriptor_sets(commands[0], compute, layout, 0, &[set], &[]);
            device.cmd_dispatch(commands[0], 1, 1, 1);
            device.end_command_buffer(commands[0])?;
            let submission = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(device.get_device_queue(0, 0), &[submission], vk::Fence::null())?;
            device.device_wait_idle()?;

            let result = std::slice::from_raw_parts(buffers[1].2, contents[1].len()).to_vec();
            for (buffer, memory, _) in buffers {
                device.destroy_buffer(buffer, None);
                device.free_memory(memory, None);
            }
            Ok(result)
        }
    }

    fn buffer(&self, words: &[u32]) -> VkResult<(vk::Buffer, vk::DeviceMemory, *mut u32)> {
        let (device, size) = (&self.device, size_of_val(words) as u64);
        unsafe {
            let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
            let info = vk::BufferCreateInfo::default().size(size).usage(usage);
            let buffer = device.create_buffer(&info, None)?;
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(device.get_buffer_memory_requirements(buffer).size)
                .memory_type_index(self.memory_type);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, size, Default::default())?.cast::<u32>();
            mapped.copy_from(words.as_ptr(), words.len());
            Ok((buffer, memory, mapped))
        }
    }

    fn bind(
        &self,
        buffers: [vk::Buffer; 2],
    ) -> VkResult<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let (device, storage) = (&self.device, vk::DescriptorType::STORAGE_BUFFER);
        let bindings = [0, 1].map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(storage)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::COMPUTE)
        });
        let sizes = [vk::DescriptorPoolSize::default().ty(storage).descriptor_count(2)];
        let whole = buffers
            .map(|buffer| vk::DescriptorBufferInfo::default().buffer(buffer).range(vk::WHOLE_SIZE));
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(storage);
            device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
            Ok((layouts[0], set))
        }
    }
}
