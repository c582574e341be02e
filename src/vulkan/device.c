/* The instance and the device of a context that the library creates. */
#include "src/vulkan/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 64, MAX_EXTENSIONS = 1024 };

#define PORTABILITY_SUBSET "VK_KHR_portability_subset" /* its macro is in the beta header */

typedef struct extension_list {
    uint32_t count;
    VkExtensionProperties items[MAX_EXTENSIONS];
} extension_list;

static bool offers(const extension_list *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].extensionName, name) == 0)
            return true;
    return false;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL pass_on_message(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
    const VkDebugUtilsMessengerCallbackDataEXT *message, void *user)
{
    (void)severity, (void)types;
    const inspector *watcher = user;
    watcher->on_message(watcher->user, message->pMessage);
    return VK_FALSE;
}

static spirfft_status listen_to_validation(spirfft_context *context, spirfft_error *error)
{
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = pass_on_message,
        .pUserData = &context->watcher};
    VkResult result = context->vk.CreateDebugUtilsMessengerEXT(context->host.instance, &info, NULL,
                                                               &context->messenger);
    return vulkan_status(result, "CreateDebugUtilsMessengerEXT", error);
}

static spirfft_status create_instance(spirfft_context *context, extension_list *offered,
                                      spirfft_error *error)
{
    TRY(open_loader(&context->host.get_instance_proc_addr, error));
    PFN_vkGetInstanceProcAddr loader = context->host.get_instance_proc_addr;
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)loader(NULL, "vkCreateInstance");
    PFN_vkEnumerateInstanceExtensionProperties enumerate =
        (PFN_vkEnumerateInstanceExtensionProperties)loader(
            NULL, "vkEnumerateInstanceExtensionProperties");
    offered->count = MAX_EXTENSIONS;
    TRY(vulkan_status(enumerate(NULL, &offered->count, offered->items),
                      "EnumerateInstanceExtensionProperties", error));

    const char *extensions[3], *layer = "VK_LAYER_KHRONOS_validation";
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = "spirfft",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .ppEnabledLayerNames = &layer,
                                 .ppEnabledExtensionNames = extensions};
    if (offers(offered, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) { /* or MoltenVK hides */
        extensions[info.enabledExtensionCount++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    VkValidationFeatureEnableEXT hazards =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                          .enabledValidationFeatureCount = 1,
                                          .pEnabledValidationFeatures = &hazards};
    if (context->watcher.on_message) {
        extensions[info.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[info.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
        info.enabledLayerCount = 1;
        info.pNext = &validation;
    }

    VkInstance instance;
    TRY(vulkan_status(create(&info, NULL, &instance), "CreateInstance", error));
    context->host.instance = instance;
    load_instance_calls(&context->vk, loader, instance);
    return context->watcher.on_message ? listen_to_validation(context, error) : SPIRFFT_OK;
}

typedef struct candidate {
    VkPhysicalDevice handle;
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    uint32_t queue_family;
    uint64_t merit;
} candidate;

typedef struct candidate_list {
    uint32_t count;
    candidate items[MAX_DEVICES];
} candidate_list;

/* The kind of device counts first, and then its memory. */
static uint64_t merit(VkPhysicalDeviceType type, uint64_t memory_bytes)
{
    uint64_t rank = type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
                    : type == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
                        ? 2
                        : type != VK_PHYSICAL_DEVICE_TYPE_CPU;
    return rank << 60 | memory_bytes >> 4;
}

static bool assess(const vulkan_calls *vk, VkPhysicalDevice handle, candidate *result)
{
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t family = 0, family_count = MAX_QUEUE_FAMILIES;
    vk->GetPhysicalDeviceProperties(handle, &properties);
    vk->GetPhysicalDeviceMemoryProperties(handle, &memory);
    vk->GetPhysicalDeviceQueueFamilyProperties(handle, &family_count, families);
    while (family < family_count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    *result = (candidate){.handle = handle,
                          .queue_family = family,
                          .merit = merit(properties.deviceType, device_memory_bytes(&memory))};
    memcpy(result->name, properties.deviceName, sizeof result->name);
    return family < family_count && properties.apiVersion >= VK_API_VERSION_1_2;
}

static spirfft_status list_candidates(const spirfft_context *context, candidate_list *list,
                                      spirfft_error *error)
{
    VkPhysicalDevice handles[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    VkResult result = context->vk.EnumeratePhysicalDevices(context->host.instance, &count, handles);
    if (result == VK_ERROR_INITIALIZATION_FAILED) /* drivers, but none with a device */
        count = 0;
    else
        TRY(vulkan_status(result, "EnumeratePhysicalDevices", error));
    list->count = 0;
    for (uint32_t i = 0; i < count; i++)
        list->count += assess(&context->vk, handles[i], &list->items[list->count]);
    if (list->count == 0)
        return fail(error, SPIRFFT_ERROR_NO_DEVICE, "no Vulkan 1.2 device; " INSTALL_A_DRIVER);
    return SPIRFFT_OK;
}

/* tolower() would depend on the locale. */
static int fold_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool contains(const char *name, const char *part)
{
    for (; *name; name++) {
        size_t i = 0;
        while (part[i] && fold_case(name[i]) == fold_case(part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

/* One or two digits are an index. More, as in "4090", are part of a name. */
static bool matches(const candidate_list *list, uint32_t index, const char *wanted)
{
    size_t digits = strspn(wanted, "0123456789");
    if (digits >= 1 && digits <= 2 && !wanted[digits])
        return strtoul(wanted, NULL, 10) == index;
    return contains(list->items[index].name, wanted);
}

static spirfft_status choose_device(spirfft_context *context, const candidate_list *list,
                                    const char *wanted, spirfft_error *error)
{
    const candidate *best = NULL;
    char names[sizeof error->message] = "";
    for (uint32_t i = 0; i < list->count; i++) {
        const candidate *each = &list->items[i];
        if (matches(list, i, wanted) && (!best || each->merit > best->merit))
            best = each;
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%u: %s", i ? ", " : "", i, each->name);
    }
    if (!best)
        return fail(error, SPIRFFT_ERROR_NO_DEVICE,
                    "device (or SPIRFFT_DEVICE) is \"%.64s\", which matches none of %s", wanted,
                    names);
    context->host.physical_device = best->handle;
    context->host.queue_family = best->queue_family;
    return SPIRFFT_OK;
}

static spirfft_status create_device(spirfft_context *context, uint32_t disabled,
                                    extension_list *offered, spirfft_error *error)
{
    vulkan_calls *vk = &context->vk;
    spirfft_vulkan_device *host = &context->host;
    offered->count = MAX_EXTENSIONS;
    TRY(vulkan_status(vk->EnumerateDeviceExtensionProperties(host->physical_device, NULL,
                                                             &offered->count, offered->items),
                      "EnumerateDeviceExtensionProperties", error));

    VkPhysicalDeviceFeatures core = {0};
    VkPhysicalDeviceVulkan12Features vulkan12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    host->features =
        choose_features(vk, host->physical_device, disabled, &context->watcher, &core, &vulkan12);

    const char *extensions[2];
    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = host->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &vulkan12,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .ppEnabledExtensionNames = extensions,
                               .pEnabledFeatures = &core};
    if (offers(offered, PORTABILITY_SUBSET))
        extensions[info.enabledExtensionCount++] = PORTABILITY_SUBSET;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pipelineExecutableInfo = VK_TRUE};
    if (offers(offered, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME)) {
        extensions[info.enabledExtensionCount++] =
            VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
        vulkan12.pNext = &statistics;
        context->has_statistics = true;
    }

    VkDevice device;
    TRY(vulkan_status(vk->CreateDevice(host->physical_device, &info, NULL, &device), "CreateDevice",
                      error));
    host->device = device;
    load_device_calls(vk, device);
    vk->GetDeviceQueue(device, host->queue_family, 0, &host->queue);
    return SPIRFFT_OK;
}

/* Too large for the stack of a small thread. */
typedef struct survey {
    extension_list extensions;
    candidate_list devices;
} survey;

static spirfft_status take_survey(spirfft_context *context, survey **result, spirfft_error *error)
{
    *result = malloc(sizeof **result);
    if (!*result)
        return out_of_host_memory(error);
    TRY(create_instance(context, &(*result)->extensions, error));
    return list_candidates(context, &(*result)->devices, error);
}

spirfft_status device_open(spirfft_context *context, const char *name, uint32_t disabled,
                           spirfft_error *error)
{
    survey *found;
    context->owns_handles = true;
    context->host.get_instance_proc_addr = context->watcher.loader;
    spirfft_status status = take_survey(context, &found, error);
    if (status == SPIRFFT_OK)
        status = choose_device(context, &found->devices, name ? name : "", error);
    if (status == SPIRFFT_OK)
        status = create_device(context, disabled, &found->extensions, error);
    free(found);
    return status;
}

void device_close(spirfft_context *context)
{
    if (context->host.device)
        context->vk.DestroyDevice(context->host.device, NULL);
    if (context->messenger)
        context->vk.DestroyDebugUtilsMessengerEXT(context->host.instance, context->messenger, NULL);
    if (context->host.instance)
        context->vk.DestroyInstance(context->host.instance, NULL);
}

spirfft_status spirfft_device_count(uint32_t *count, spirfft_error *error)
{
    REQUIRE(count, "count", error);
    spirfft_context context = {0};
    survey *found;
    spirfft_status status = take_survey(&context, &found, error);
    *count = status == SPIRFFT_OK ? found->devices.count : 0;
    free(found);
    device_close(&context);
    return status;
}
