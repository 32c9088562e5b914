#include "model/offline.h"

static const struct field amd_chip_fields[] = {
    FIELD(struct amd_chip, name, "name", ALWAYS),
    FIELD(struct amd_chip, local_memory, "local_memory", ALWAYS),
    FIELD(struct amd_chip, group_limit, "group_limit", ALWAYS),
    {0},
};
static const struct codec amd_chip_codec = STRUCT_CODEC(struct amd_chip, amd_chip_fields);

static const struct field comgr_facts_fields[] = {
    FIELD(struct comgr_facts, version, "version", ALWAYS),
    FIELD_ARRAY(struct comgr_facts, chips, chip_count, "chips", &amd_chip_codec, ALWAYS),
    FIELD(struct comgr_facts, missing_header, "missing_header", ALWAYS),
    FIELD(struct comgr_facts, passed_over, "passed_over", ALWAYS),
    {0},
};
const struct codec comgr_facts_codec = STRUCT_CODEC(struct comgr_facts, comgr_facts_fields);

static const struct field amd_settings_fields[] = {
    FIELD(struct amd_settings, chip, "chip", ALWAYS),
    FIELD(struct amd_settings, wavefront, "wavefront", ALWAYS),
    FIELD(struct amd_settings, images, "images", ALWAYS),
    {0},
};
const struct codec amd_settings_codec = STRUCT_CODEC(struct amd_settings, amd_settings_fields);

static const struct field ocloc_facts_fields[] = {
    FIELD(struct ocloc_facts, version, "version", ALWAYS),
    FIELD_AS(struct ocloc_facts, chips, "chips", &number_map_codec, ALWAYS),
    FIELD(struct ocloc_facts, disassembles, "disassembles", ALWAYS),
    {0},
};
const struct codec ocloc_facts_codec = STRUCT_CODEC(struct ocloc_facts, ocloc_facts_fields);

static const struct field ocloc_chip_fields[] = {
    FIELD(struct ocloc_chip, architecture, "architecture", ALWAYS),
    FIELD(struct ocloc_chip, extensions, "extensions", ALWAYS),
    FIELD(struct ocloc_chip, features, "features", ALWAYS),
    FIELD(struct ocloc_chip, languages, "languages", ALWAYS),
    {0},
};
const struct codec ocloc_chip_codec = STRUCT_CODEC(struct ocloc_chip, ocloc_chip_fields);

static const struct field ocloc_settings_fields[] = {
    FIELD(struct ocloc_settings, library, "library", ALWAYS),
    FIELD(struct ocloc_settings, library_directory, "library_directory", ALWAYS),
    FIELD(struct ocloc_settings, chip, "chip", ALWAYS),
    FIELD(struct ocloc_settings, runtime_offers, "runtime_offers", ALWAYS),
    FIELD(struct ocloc_settings, local_memory_limit, "local_memory_limit", ALWAYS),
    FIELD(struct ocloc_settings, register_size, "register_size", ALWAYS),
    {0},
};
const struct codec ocloc_settings_codec =
    STRUCT_CODEC(struct ocloc_settings, ocloc_settings_fields);

static const struct field clang_facts_fields[] = {
    FIELD(struct clang_facts, path, "path", ALWAYS),
    FIELD(struct clang_facts, version, "version", ALWAYS),
    FIELD(struct clang_facts, macros, "macros", ALWAYS),
    FIELD(struct clang_facts, processors, "processors", ALWAYS),
    {0},
};
const struct codec clang_facts_codec = STRUCT_CODEC(struct clang_facts, clang_facts_fields);

static const struct field clang_settings_fields[] = {
    FIELD(struct clang_settings, path, "path", ALWAYS),
    FIELD(struct clang_settings, major_version, "major_version", ALWAYS),
    FIELD(struct clang_settings, platform, "platform", ALWAYS),
    FIELD(struct clang_settings, header, "header", ALWAYS),
    FIELD(struct clang_settings, extensions, "extensions", ALWAYS),
    FIELD(struct clang_settings, triple, "triple", ALWAYS),
    FIELD(struct clang_settings, processor, "processor", ALWAYS),
    FIELD(struct clang_settings, standards, "standards", ALWAYS),
    FIELD(struct clang_settings, standard, "standard", ALWAYS),
    FIELD(struct clang_settings, images, "images", ALWAYS),
    FIELD(struct clang_settings, capability, "capability", ALWAYS),
    {0},
};
const struct codec clang_settings_codec =
    STRUCT_CODEC(struct clang_settings, clang_settings_fields);
