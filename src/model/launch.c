#include "model/launch.h"

/* Both ends of a connection are the same program, so an enum travels as its number. */
#define ARGUMENT(member) FIELD(struct launch_argument, member, #member, OMIT_IF_EMPTY)
#define ARGUMENT_AS(member, codec) \
    FIELD_AS(struct launch_argument, member, #member, &(codec), OMIT_IF_EMPTY)
static const struct field argument_fields[] = {
    ARGUMENT(name),
    ARGUMENT_AS(kind, uint32_codec),
    ARGUMENT(size),
    ARGUMENT(pattern.offset),
    ARGUMENT(pattern.length),
    ARGUMENT(read_back),
    ARGUMENT(writable),
    ARGUMENT(unchanging),
    ARGUMENT(guard),
    ARGUMENT_AS(guard_contents, uint32_codec),
    ARGUMENT(points_to),
    ARGUMENT(owner),
    ARGUMENT(view.offset),
    ARGUMENT(view.length),
    ARGUMENT(image.type),
    ARGUMENT(image.channel_order),
    ARGUMENT(image.channel_type),
    ARGUMENT(image.flags),
    ARGUMENT_AS(image.extent, range_codec),
    ARGUMENT(image.before_1_2),
    ARGUMENT(sampler.normalized),
    ARGUMENT(sampler.addressing),
    ARGUMENT(sampler.filter),
    {0},
};
static const struct codec argument_codec = STRUCT_CODEC(struct launch_argument, argument_fields);

#define ORDER(member) FIELD(struct launch_order, member, #member, OMIT_IF_EMPTY)
static const struct field order_fields[] = {
    FIELD_AS(struct launch_order, program, "program", &program_spec_codec, ALWAYS),
    ORDER(kernel),
    FIELD_ARRAY(struct launch_order, arguments, argument_count, "args", &argument_codec, ALWAYS),
    FIELD_AS(struct launch_order, global, "global", &range_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct launch_order, local, "local", &range_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct launch_order, offset, "offset", &range_codec, OMIT_IF_EMPTY),
    ORDER(groups.count),
    ORDER(groups.most_items),
    ORDER(groups.most_width),
    ORDER(groups.most_height),
    ORDER(groups.beyond_kernel),
    ORDER(repeat),
    ORDER(finds_reads),
    ORDER(tells_addresses),
    ORDER(pause_ms),
    ORDER(litter),
    {0},
};
const struct codec launch_order_codec = STRUCT_CODEC(struct launch_order, order_fields);

static const struct field record_fields[] = {
    FIELD_AS(struct launch_record, news, "news", &uint32_codec, ALWAYS),
    FIELD(struct launch_record, argument, "argument", OMIT_IF_EMPTY),
    FIELD(struct launch_record, number, "number", OMIT_IF_EMPTY),
    FIELD(struct launch_record, byte, "byte", OMIT_IF_EMPTY),
    FIELD(struct launch_record, is_read, "is_read", OMIT_IF_EMPTY),
    FIELD_AS(struct launch_record, global, "global", &range_codec, OMIT_IF_EMPTY),
    FIELD_AS(struct launch_record, local, "local", &range_codec, OMIT_IF_EMPTY),
    FIELD(struct launch_record, exceeds_kernel_limit, "exceeds_kernel_limit", OMIT_IF_EMPTY),
    {0},
};
const struct codec launch_record_codec = STRUCT_CODEC(struct launch_record, record_fields);
