#include "raster/vulkan/loader.h"

#include "common/library.h"
#include "failure.h"

static const char INSTALL_A_DRIVER[] = "install your GPU's, or lavapipe for the CPU (mesa-vulkan-drivers)";

bool vulkan_check(VkResult result, const char *call, trc_error *error) {
    if (result == VK_SUCCESS)
        return true;
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        return trc_fail(error, TRC_ERROR_NO_DEVICE, "Vulkan has no driver; %s", INSTALL_A_DRIVER);
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return trc_fail(
            error, TRC_ERROR_MEMORY,
            "Vulkan ran out of memory in %s; free some, or give a smaller --size or fewer --samples", call);
    if (result == VK_ERROR_DEVICE_LOST)
        return trc_fail(error, TRC_ERROR_DEVICE,
                        "Vulkan lost the device in %s; try a smaller --grid or --size, or another --device",
                        call);
    return trc_fail(error, TRC_ERROR_DEVICE,
                    "Vulkan's %s failed with VkResult %d; update the driver, or choose another --device",
                    call, (int)result);
}

bool vulkan_start(Vulkan *vk, trc_error *error) {
    PFN_vkGetInstanceProcAddr find = NULL;
    if (!library_load("libvulkan.so.1", "vk", (const char *[]){"GetInstanceProcAddr", NULL}, (void *)&find)) {
        trc_fail(error, TRC_ERROR_NO_DEVICE,
                 "Vulkan's loader is missing; install it (libvulkan1), and for a driver, %s",
                 INSTALL_A_DRIVER);
        return false;
    }
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "trochoid",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &vk->instance);
    if (!vulkan_check(result, "vkCreateInstance", error))
        return false;
#define LOAD(name) vk->name = (PFN_vk##name)find(vk->instance, "vk" #name);
    VULKAN_FUNCTIONS(LOAD)
#undef LOAD
    return true;
}

// The loader unloads its drivers with the last instance, and NVIDIA's can be loaded only so many times.
void vulkan_stop(const Vulkan *vk) {
    static gpointer kept;
    if (!g_atomic_pointer_compare_and_exchange(&kept, NULL, vk->instance))
        vk->DestroyInstance(vk->instance, NULL);
}

static bool find_graphics_queue(const Vulkan *vk, Adapter *adapter) {
    VkQueueFamilyProperties families[32];
    uint32_t count = G_N_ELEMENTS(families);
    vk->GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (adapter->family = 0; adapter->family < count; adapter->family++) {
        adapter->timestamp_bits = families[adapter->family].timestampValidBits;
        if (families[adapter->family].queueFlags & VK_QUEUE_GRAPHICS_BIT)
            return true;
    }
    return false;
}

static int rank(const Adapter *adapter) {
    VkPhysicalDeviceType type = adapter->properties.deviceType;
    return (type != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) + (type == VK_PHYSICAL_DEVICE_TYPE_CPU);
}

static int compare_rank(const void *a, const void *b) {
    return rank(a) - rank(b);
}

GArray *vulkan_adapters(const Vulkan *vk) {
    GArray *adapters = g_array_new(false, false, sizeof(Adapter));
    uint32_t count = 0;
    if (vk->EnumeratePhysicalDevices(vk->instance, &count, NULL) != VK_SUCCESS || count == 0)
        return adapters;
    g_autofree VkPhysicalDevice *handles = g_new(VkPhysicalDevice, count);
    if (vk->EnumeratePhysicalDevices(vk->instance, &count, handles) < VK_SUCCESS)
        return adapters;
    for (uint32_t i = 0; i < count; i++) {
        Adapter adapter = {.handle = handles[i]};
        VkFormatProperties depth;
        vk->GetPhysicalDeviceProperties(handles[i], &adapter.properties);
        vk->GetPhysicalDeviceFormatProperties(handles[i], DEPTH_FORMAT, &depth);
        if (adapter.properties.apiVersion >= VK_API_VERSION_1_2 && find_graphics_queue(vk, &adapter) &&
            (depth.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
            g_array_append_val(adapters, adapter);
    }
    g_array_sort(adapters, compare_rank); // stable
    return adapters;
}

static bool has_extension(const Vulkan *vk, VkPhysicalDevice handle, const char *name) {
    uint32_t count = 0;
    vk->EnumerateDeviceExtensionProperties(handle, NULL, &count, NULL);
    g_autofree VkExtensionProperties *extensions = g_new0(VkExtensionProperties, count);
    vk->EnumerateDeviceExtensionProperties(handle, NULL, &count, extensions);
    for (uint32_t i = 0; i < count; i++)
        if (g_str_equal(extensions[i].extensionName, name))
            return true;
    return false;
}

static uint64_t largest_local_heap(const Vulkan *vk, VkPhysicalDevice handle) {
    VkPhysicalDeviceMemoryProperties memory;
    vk->GetPhysicalDeviceMemoryProperties(handle, &memory);
    uint64_t size = 0;
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            size = MAX(size, memory.memoryHeaps[i].size);
    return size;
}

static ListedDevice describe(const Vulkan *vk, const Adapter *adapter) {
    bool on_bus = has_extension(vk, adapter->handle, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME);
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                               .pNext = on_bus ? &pci : NULL};
    VkPhysicalDeviceIDProperties ids = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES,
                                        .pNext = &driver};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &ids};
    vk->GetPhysicalDeviceProperties2(adapter->handle, &all);

    trc_device_info info = {.is_gpu = all.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU,
                            .memory = largest_local_heap(vk, adapter->handle)};
    g_strlcpy(info.name, all.properties.deviceName, sizeof info.name);
    g_strlcpy(info.vendor, driver.driverName, sizeof info.vendor);
    g_snprintf(info.driver, sizeof info.driver, "%s %s", driver.driverName, driver.driverInfo);
    device_set_uuid(&info, ids.deviceUUID);
    if (on_bus)
        g_snprintf(info.pci, sizeof info.pci, "%04x:%02x:%02x.%x", pci.pciDomain, pci.pciBus, pci.pciDevice,
                   pci.pciFunction);
    return (ListedDevice){info, all.properties.vendorID};
}

void vulkan_list(GArray *devices, trc_error *why) {
    Vulkan vk = {0};
    if (!vulkan_start(&vk, why))
        return;
    g_autoptr(GArray) adapters = vulkan_adapters(&vk);
    for (guint i = 0; i < adapters->len; i++) {
        ListedDevice device = describe(&vk, &g_array_index(adapters, Adapter, i));
        g_array_append_val(devices, device);
    }
    if (adapters->len == 0)
        trc_fail(why, TRC_ERROR_NO_DEVICE,
                 "Vulkan has no driver for version 1.2 with a device that can draw; %s", INSTALL_A_DRIVER);
    vulkan_stop(&vk);
}
