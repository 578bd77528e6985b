// The two pipelines of each variant: the sea's, and the background's.
#include "raster/vulkan/context.h"

#include "common/embedded.h"

// The stages in kernels/raster/, compiled by cmake/Vulkan.cmake.
extern const EmbeddedFile embedded_spirv[];

typedef struct Program {
    const char *files[2]; // vertex, fragment
    bool writes_depth;
    VkCompareOp depth_test;
} Program;

static const Program SEA = {{"sea.vert", "sea.frag"}, true, VK_COMPARE_OP_GREATER};
static const Program BACKGROUND = {
    {"background.vert", "background.frag"}, false, VK_COMPARE_OP_GREATER_OR_EQUAL};

static const VkSpecializationMapEntry CONSTANTS[] = {
    {0, offsetof(RasterVariant, waves), sizeof(int32_t)},
    {1, offsetof(RasterVariant, table), sizeof(int32_t)},
    {2, offsetof(RasterVariant, look), sizeof(int32_t)},
    {3, offsetof(RasterVariant, rounds_colour), sizeof(int32_t)}};

static const VkPipelineVertexInputStateCreateInfo NO_VERTEX_BUFFER = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
static const VkPipelineInputAssemblyStateCreateInfo TRIANGLES = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineViewportStateCreateInfo ONE_VIEWPORT = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
// The water's underside shows at the sheet's edges, and where a coarse grid folds.
static const VkPipelineRasterizationStateCreateInfo BOTH_FACES = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
static const VkPipelineColorBlendAttachmentState ALL_CHANNELS = {
    .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                      VK_COLOR_COMPONENT_A_BIT};
static const VkPipelineColorBlendStateCreateInfo OPAQUE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &ALL_CHANNELS};
static const VkDynamicState SIZE_STATES[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
static const VkPipelineDynamicStateCreateInfo ANY_SIZE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = G_N_ELEMENTS(SIZE_STATES),
    .pDynamicStates = SIZE_STATES};

static bool make_module(const VulkanContext *context, const char *name, VkShaderModule *module,
                        trc_error *error) {
    const EmbeddedFile *file = embedded_spirv;
    while (!g_str_equal(file->name, name))
        file++;
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = file->size,
                                     .pCode = (const uint32_t *)file->text};
    return DEVICE_TRY(context, error, CreateShaderModule, &info, NULL, module);
}

static bool link_stages(const VulkanContext *context, const Program *program, int samples,
                        const VkPipelineShaderStageCreateInfo stages[2], VkPipeline *pipeline,
                        trc_error *error) {
    VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = (VkSampleCountFlagBits)samples};
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = true,
        .depthWriteEnable = program->writes_depth,
        .depthCompareOp = program->depth_test};
    // It also serves the later targets with as many samples, whose passes are compatible with this one.
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &NO_VERTEX_BUFFER,
                                         .pInputAssemblyState = &TRIANGLES,
                                         .pViewportState = &ONE_VIEWPORT,
                                         .pRasterizationState = &BOTH_FACES,
                                         .pMultisampleState = &multisample,
                                         .pDepthStencilState = &depth,
                                         .pColorBlendState = &OPAQUE,
                                         .pDynamicState = &ANY_SIZE,
                                         .layout = context->layout,
                                         .renderPass = context->target.passes[true][true]};
    return DEVICE_TRY(context, error, CreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

static bool make_pipeline(const VulkanContext *context, const Program *program, RasterVariant variant,
                          VkPipeline *pipeline, trc_error *error) {
    VkSpecializationInfo constants = {G_N_ELEMENTS(CONSTANTS), CONSTANTS, sizeof variant, &variant};
    VkPipelineShaderStageCreateInfo stages[2];
    bool made = true;
    for (size_t i = 0; i < 2; i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i == 0 ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT,
            .pName = "main",
            .pSpecializationInfo = &constants};
        made = made && make_module(context, program->files[i], &stages[i].module, error);
    }
    made = made && link_stages(context, program, variant.samples, stages, pipeline, error);
    for (size_t i = 0; i < 2; i++)
        context->vk.DestroyShaderModule(context->device, stages[i].module, NULL);
    return made;
}

static void destroy(const VulkanContext *context, const Pipelines *pipelines) {
    context->vk.DestroyPipeline(context->device, pipelines->sea, NULL);
    context->vk.DestroyPipeline(context->device, pipelines->background, NULL);
}

const Pipelines *pipelines_for(VulkanContext *context, RasterVariant variant, trc_error *error) {
    GArray *all = context->pipelines;
    for (guint i = 0; i < all->len; i++)
        if (memcmp(&g_array_index(all, Pipelines, i).variant, &variant, sizeof variant) == 0)
            return &g_array_index(all, Pipelines, i);
    Pipelines made = {.variant = variant};
    if (!make_pipeline(context, &SEA, variant, &made.sea, error) ||
        !make_pipeline(context, &BACKGROUND, variant, &made.background, error)) {
        destroy(context, &made);
        return NULL;
    }
    g_array_append_val(all, made);
    return &g_array_index(all, Pipelines, all->len - 1);
}

void pipelines_free(VulkanContext *context) {
    for (guint i = 0; i < context->pipelines->len; i++)
        destroy(context, &g_array_index(context->pipelines, Pipelines, i));
}
