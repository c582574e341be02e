/* How descriptor sets are reclaimed, though a VkFFT program never says when its commands are done.
 *
 * Buffers given at launch need new sets on each call. So each command buffer gets a recorder of its
 * own, and an event that it sets when it runs. If that event is set while the command buffer is
 * being recorded, then it has been begun anew, and its old sets are free. */
#ifndef SPIRFFT_VKFFT_RECORDINGS_H
#define SPIRFFT_VKFFT_RECORDINGS_H

#include "vkFFT_checks.h"

#include <stdlib.h>

typedef struct spirfft_vkfft_recording {
    struct spirfft_vkfft_recording *next;
    VkCommandBuffer commands;
    VkEvent has_run;
    spirfft_recorder *recorder;
} spirfft_vkfft_recording;

static inline spirfft_vkfft_recording *spirfft_vkfft_add_recording(VkFFTApplication *app,
                                                                   VkCommandBuffer commands)
{
    const VkEventCreateInfo info = {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO, NULL, 0};
    spirfft_vkfft_recording *added = (spirfft_vkfft_recording *)calloc(1, sizeof *added);
    if (!added)
        return NULL;
    if (spirfft_recorder_create(app->context, &added->recorder, NULL) ||
        vkCreateEvent(app->device, &info, NULL, &added->has_run) != VK_SUCCESS) {
        spirfft_recorder_destroy(added->recorder);
        free(added);
        return NULL;
    }
    added->commands = commands;
    added->next = app->recordings;
    app->recordings = added;
    return added;
}

/* NULL if memory has run out. */
static inline spirfft_vkfft_recording *spirfft_vkfft_recording_of(VkFFTApplication *app,
                                                                  VkCommandBuffer commands)
{
    spirfft_vkfft_recording *found = app->recordings;
    while (found && found->commands != commands)
        found = found->next;
    if (!found)
        return spirfft_vkfft_add_recording(app, commands);
    if (vkGetEventStatus(app->device, found->has_run) == VK_EVENT_SET) {
        if (vkResetEvent(app->device, found->has_run) != VK_SUCCESS)
            return NULL;
        spirfft_recorder_reset(found->recorder);
    }
    return found;
}

static inline void spirfft_vkfft_delete_recordings(VkFFTApplication *app)
{
    while (app->recordings) {
        spirfft_vkfft_recording *first = app->recordings;
        app->recordings = first->next;
        vkDestroyEvent(app->device, first->has_run, NULL);
        spirfft_recorder_destroy(first->recorder);
        free(first);
    }
}

#endif
