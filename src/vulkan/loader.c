#include "src/vulkan/loader.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#ifdef __APPLE__
#define LOADER_FILE "libvulkan.1.dylib"
#else
#define LOADER_FILE "libvulkan.so.1"
#endif

static void *system_loader; /* never closed */

static void open_system_loader(void)
{
    system_loader = dlopen(LOADER_FILE, RTLD_NOW | RTLD_LOCAL);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL exported_call(VkInstance instance, const char *name)
{
    (void)instance;
    void *symbol = dlsym(system_loader, name);
    PFN_vkVoidFunction call;
    memcpy(&call, &symbol, sizeof call);
    return call;
}

spirfft_status open_loader(PFN_vkGetInstanceProcAddr *loader, spirfft_error *error)
{
    static pthread_once_t opened = PTHREAD_ONCE_INIT;
    if (*loader)
        return SPIRFFT_OK;
    pthread_once(&opened, open_system_loader);
    if (system_loader)
        *loader = (PFN_vkGetInstanceProcAddr)exported_call(NULL, "vkGetInstanceProcAddr");
    if (!*loader)
        return fail(error, SPIRFFT_ERROR_NO_DEVICE,
                    "cannot open " LOADER_FILE "; install the Vulkan loader (libvulkan1 on Debian "
                    "and Ubuntu), and " INSTALL_A_DRIVER);
    return SPIRFFT_OK;
}

void load_instance_calls(vulkan_calls *vk, PFN_vkGetInstanceProcAddr loader, VkInstance instance)
{
    PFN_vkGetInstanceProcAddr find = instance ? loader : exported_call;
#define LOAD_CALL(name) vk->name = (PFN_vk##name)find(instance, "vk" #name);
    INSTANCE_CALLS(LOAD_CALL)
#undef LOAD_CALL
}

void load_device_calls(vulkan_calls *vk, VkDevice device)
{
#define LOAD_CALL(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(device, "vk" #name);
    DEVICE_CALLS(LOAD_CALL)
#undef LOAD_CALL
}

spirfft_status vulkan_status(VkResult result, const char *call, spirfft_error *error)
{
    if (result >= VK_SUCCESS)
        return SPIRFFT_OK;
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return fail(error, SPIRFFT_ERROR_OUT_OF_MEMORY, "vk%s ran out of host memory", call);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
        return fail(error, SPIRFFT_ERROR_OUT_OF_MEMORY, "vk%s ran out of device memory", call);
    case VK_ERROR_DEVICE_LOST:
        return fail(error, SPIRFFT_ERROR_DEVICE_LOST,
                    "the device was lost in vk%s; destroy the context and make a new one", call);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return fail(error, SPIRFFT_ERROR_NO_DEVICE, "no Vulkan 1.2 driver; " INSTALL_A_DRIVER);
    case VK_ERROR_LAYER_NOT_PRESENT:
        return fail(error, SPIRFFT_ERROR_VULKAN, "vk%s needs a layer that is not installed", call);
    default:
        return fail(error, SPIRFFT_ERROR_VULKAN, "vk%s failed with VkResult %d", call, (int)result);
    }
}
