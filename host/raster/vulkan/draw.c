// Recording and submitting passes, and collecting what they give.
#include "raster/vulkan/context.h"

#include "failure.h"

static bool check_loops(const Slot *slot, trc_error *error) {
    const Constants *constants = slot->constants.mapped;
    const int line = slot->shader_name[0]
                         ? MAX(constants->user_outputs.endless_line, constants->background_endless_line)
                         : 0;
    return line <= 0 ||
           trc_fail(
               error, TRC_ERROR_INPUT,
               "%s:%d: this loop, or one around it, does not end in time; all loops together must turn under "
               "%d times for one corner, pixel or sample",
               slot->shader_name, line, USER_LOOP_TURNS);
}

// Waits for the slot's pass, if it has one, and hands over its time.
static bool retire(VulkanContext *context, Slot *slot, trc_error *error) {
    if (!slot->busy)
        return true;
    slot->busy = false;
    if (!DEVICE_TRY(context, error, WaitForFences, 1, &slot->fence, true, UINT64_MAX) ||
        !DEVICE_TRY(context, error, ResetFences, 1, &slot->fence) || !check_loops(slot, error))
        return false;
    if (!slot->seconds)
        return true;
    uint64_t ticks[2];
    if (!DEVICE_TRY(context, error, GetQueryPoolResults, slot->timestamps, 0, 2, sizeof ticks, ticks,
                    sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT))
        return false;
    uint64_t elapsed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - context->adapter.timestamp_bits));
    *slot->seconds += (double)elapsed * context->adapter.properties.limits.timestampPeriod * 1e-9;
    return true;
}

bool vulkan_finish(VulkanContext *context, trc_error *error) {
    bool finished = true;
    for (size_t i = 0; i < SLOTS; i++)
        finished &=
            retire(context, &context->slots[(context->next_slot + i) % SLOTS], finished ? error : NULL);
    return finished;
}

static size_t row_size(const RasterPass *pass) {
    return (size_t)pass->width * 4;
}

// Allocates only when the tile's size or samples change.
static bool fit_memory(VulkanContext *context, const RasterPass *pass, trc_error *error) {
    const Target *target = &context->target;
    if (target->width != pass->width || target->height != pass->height ||
        target->samples != pass->variant.samples) {
        if (!vulkan_finish(context, error))
            return false;
        target_free(context);
        if (!target_make(context, pass, error))
            return false;
    }
    size_t size = row_size(pass) * (size_t)pass->height;
    if (!pass->rgba || context->readback.size >= size)
        return true;
    block_free(context, &context->readback); // idle: a pass that reads back is waited for
    return block_make(context, &context->readback, BLOCK_READBACK, size, error);
}

static bool fit_block(VulkanContext *context, Block *block, BlockUse use, uint32_t binding, size_t size,
                      trc_error *error) {
    if (block->size >= size)
        return true;
    if (!vulkan_finish(context, error))
        return false;
    block_free(context, block);
    if (!block_make(context, block, use, size, error))
        return false;
    bind_block(context, binding, block);
    return true;
}

static bool send_tiles(VulkanContext *context, Slot *slot, const RasterTiles *tiles, trc_error *error) {
    Constants *constants = slot->constants.mapped;
    constants->bake_plan = *tiles->plan;
    if (slot->cells_edition != tiles->edition)
        memcpy(constants->cells, tiles->cells, (size_t)cells_baked(*tiles->plan) * sizeof(TileCell));
    slot->cells_edition = tiles->edition;
    size_t count = (size_t)tiles_baked(*tiles->plan);
    return fit_block(context, &context->halfway, BLOCK_TILES, BINDING_HALFWAY, count * HALFWAY_BYTES,
                     error) &&
           fit_block(context, &context->texels, BLOCK_TILES, BINDING_TEXELS, count * TILE_BYTES, error);
}

static bool send_sky(VulkanContext *context, RasterSky sky, trc_error *error) {
    if (context->sky.size > 0 && (sky.edition == context->sky_edition || sky.edition == 0))
        return true;
    if (!vulkan_finish(context, error) ||
        !fit_block(context, &context->sky, BLOCK_CONSTANTS, BINDING_SKY, sky.bytes, error))
        return false;
    memcpy(context->sky.mapped, sky.texels, sky.bytes);
    context->sky_edition = sky.edition;
    return true;
}

static void write_shader(Constants *constants, const RasterShader *shader) {
    if (shader->count)
        memcpy(constants->user.params, shader->values, shader->count * sizeof(float));
    if (shader->table_floats)
        memcpy(constants->user_table, shader->table, shader->table_floats * sizeof(float));
    constants->user_outputs.endless_line = constants->background_endless_line = -1;
}

static void write_constants(Constants *constants, const RasterPass *pass) {
    if (pass->shader) {
        constants->user.uniforms = uniforms_of(pass);
        constants->user.placement = placement_of(pass);
        write_shader(constants, pass->shader);
        return;
    }
    if (pass->variant.tiled)
        constants->sea.tiled = *pass->tiles.constants;
    else
        constants->sea.summed = *pass->sea;
    memcpy(&constants->light, pass->light, sizeof(Light));
    memcpy(&constants->tile, &pass->tile, sizeof(Tile));
    memcpy(constants->table, pass->table, pass->table_waves * sizeof(Wave));
}

// No later command starts until every earlier one has ended.
static void record_barrier(const Vulkan *vk, VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           0, 1, &barrier, 0, NULL, 0, NULL);
}

// Lets the host read what a user's stages wrote.
static void record_hand_over(const Vulkan *vk, VkCommandBuffer commands) {
    VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                           &written, 0, NULL, 0, NULL);
}

static const VkCommandBufferBeginInfo ONCE = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                              .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};

static void record_bake(const VulkanContext *context, const Slot *slot, const BakePlan *plan,
                        const Pipelines *pipelines) {
    static const uint32_t GROUPS[BAKE_PASSES] = {TILE_CELLS, TILE_LINE};
    const Vulkan *vk = &context->vk;
    vk->CmdBindDescriptorSets(slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, context->layout, 0, 1,
                              &slot->descriptors, 0, NULL);
    for (size_t i = 0; i < BAKE_PASSES; i++) {
        vk->CmdBindPipeline(slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines->bakes[i]);
        vk->CmdDispatch(slot->commands, GROUPS[i], (uint32_t)tiles_baked(*plan), 1);
        record_barrier(vk, slot->commands);
    }
}

static void record_drawing(const VulkanContext *context, const Slot *slot, const RasterPass *pass,
                           const Pipelines *pipelines) {
    const Vulkan *vk = &context->vk;
    VkCommandBuffer commands = slot->commands;
    VkClearValue clears[] = {[ATTACHMENT_DEPTH] = {.depthStencil.depth = pass->shader ? 1 : 0}};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = context->target.passes[pass->starts][pass->ends],
                                   .framebuffer = context->target.framebuffer,
                                   .renderArea.extent = {(uint32_t)pass->width, (uint32_t)pass->height},
                                   .clearValueCount = G_N_ELEMENTS(clears),
                                   .pClearValues = clears};
    vk->CmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->sea);
    vk->CmdSetViewport(commands, 0, 1, &(VkViewport){0, 0, (float)pass->width, (float)pass->height, 0, 1});
    vk->CmdSetScissor(commands, 0, 1, &begin.renderArea);
    vk->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, context->layout, 0, 1,
                              &slot->descriptors, 0, NULL);
    vk->CmdBindIndexBuffer(commands, context->indices.buffer, 0, VK_INDEX_TYPE_UINT16);
    for (const PatchRun *run = pass->runs; run < pass->runs + pass->run_count; run++)
        vk->CmdDrawIndexed(commands, (uint32_t)pass->index_count, (uint32_t)run->count, 0, 0,
                           (uint32_t)run->first);
    if (pass->ends) {
        vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines->background);
        vk->CmdDraw(commands, 3, 1, 0, 0);
    }
    vk->CmdEndRenderPass(commands);
}

static void record_readback(const VulkanContext *context, VkCommandBuffer commands, const RasterPass *pass) {
    const Vulkan *vk = &context->vk;
    VkImage picture =
        context->target.attachments[pass->variant.samples > 1 ? ATTACHMENT_RESOLVED : ATTACHMENT_COLOUR]
            .image;
    VkImageMemoryBarrier drawn = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                                  .oldLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                  .newLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                  .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .image = picture,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                           VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &drawn);
    VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {(uint32_t)pass->width, (uint32_t)pass->height, 1}};
    vk->CmdCopyImageToBuffer(commands, picture, drawn.newLayout, context->readback.buffer, 1, &whole);
    VkMemoryBarrier copied = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                              VK_ACCESS_HOST_READ_BIT};
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                           &copied, 0, NULL, 0, NULL);
}

static bool record(const VulkanContext *context, const Slot *slot, const RasterPass *pass,
                   const Pipelines *pipelines, trc_error *error) {
    const Vulkan *vk = &context->vk;
    VkCommandBuffer commands = slot->commands;
    if (!VULKAN_TRY(vk, error, BeginCommandBuffer, commands, &ONCE))
        return false;
    if (context->patch_side != pass->tile.patch_side) {
        record_barrier(vk, commands);
        vk->CmdUpdateBuffer(commands, context->indices.buffer, 0,
                            (size_t)pass->index_count * sizeof(uint16_t), pass->indices);
    }
    if (pass->seconds)
        vk->CmdResetQueryPool(commands, slot->timestamps, 0, 2);
    // Also keeps one frame's work out of the next one's time.
    record_barrier(vk, commands);
    if (pass->seconds)
        vk->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot->timestamps, 0);
    if (pass->bakes)
        record_bake(context, slot, pass->tiles.plan, pipelines);
    record_drawing(context, slot, pass, pipelines);
    if (pass->seconds)
        vk->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot->timestamps, 1);
    if (pass->shader)
        record_hand_over(vk, commands);
    if (pass->rgba)
        record_readback(context, commands, pass);
    return VULKAN_TRY(vk, error, EndCommandBuffer, commands);
}

static bool read_back(VulkanContext *context, const RasterPass *pass, trc_error *error) {
    if (!vulkan_finish(context, error))
        return false;
    const uint8_t *tile = context->readback.mapped;
    for (size_t row = 0; row < (size_t)pass->height; row++)
        memcpy(pass->rgba + row * pass->stride, tile + row * row_size(pass), row_size(pass));
    return true;
}

static bool submit(VulkanContext *context, Slot *slot, const RasterShader *shader, double *seconds,
                   trc_error *error) {
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &slot->commands};
    if (!VULKAN_TRY(&context->vk, error, QueueSubmit, context->queue, 1, &info, slot->fence))
        return false;
    slot->busy = true;
    slot->seconds = seconds;
    g_strlcpy(slot->shader_name, shader ? shader->name : "", sizeof slot->shader_name);
    context->next_slot = (context->next_slot + 1) % SLOTS;
    return true;
}

bool vulkan_queue(VulkanContext *context, const RasterPass *pass, trc_error *error) {
    Slot *slot = &context->slots[context->next_slot];
    if (!retire(context, slot, error) || !fit_memory(context, pass, error) ||
        !send_sky(context, pass->sky, error) ||
        (pass->bakes && !send_tiles(context, slot, &pass->tiles, error)))
        return false;
    const Pipelines *pipelines = pipelines_for(context, pass->variant, pass->shader, error);
    write_constants(slot->constants.mapped, pass);
    if (!pipelines || !record(context, slot, pass, pipelines, error) ||
        !submit(context, slot, pass->shader, pass->seconds, error))
        return false;
    context->patch_side = pass->tile.patch_side;
    return !pass->rgba || read_back(context, pass, error);
}

bool vulkan_sound(VulkanContext *context, const RasterShader *shader, float *samples, size_t count,
                  trc_error *error) {
    const Vulkan *vk = &context->vk;
    Slot *slot = &context->slots[context->next_slot];
    const Pipelines *pipelines = pipelines_for(context, (RasterVariant){0}, shader, error);
    if (!pipelines || !retire(context, slot, error) ||
        !VULKAN_TRY(vk, error, BeginCommandBuffer, slot->commands, &ONCE))
        return false;
    Constants *constants = slot->constants.mapped;
    const size_t size = 2 * count * sizeof *samples;
    write_shader(constants, shader);
    memset(constants->user_outputs.samples, 0, sizeof constants->user_outputs.samples);
    memcpy(constants->user_outputs.samples, samples, size);
    vk->CmdBindPipeline(slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipelines->sound);
    vk->CmdBindDescriptorSets(slot->commands, VK_PIPELINE_BIND_POINT_COMPUTE, context->layout, 0, 1,
                              &slot->descriptors, 0, NULL);
    vk->CmdDispatch(slot->commands, (uint32_t)(count + USER_SOUND_GROUP - 1) / USER_SOUND_GROUP, 1, 1);
    record_hand_over(vk, slot->commands);
    if (!VULKAN_TRY(vk, error, EndCommandBuffer, slot->commands) ||
        !submit(context, slot, shader, NULL, error) || !retire(context, slot, error))
        return false;
    memcpy(samples, constants->user_outputs.samples, size);
    return true;
}
