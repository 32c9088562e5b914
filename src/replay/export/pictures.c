/* Pictures of an image as it was recorded, as it was replayed, and of where the two differ. */
#include "replay/export/parts.h"

#include "base/png.h"
#include "replay/pixels.h"

#include <math.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

enum { BRIGHTEST = 255 };

/* The stored channels of an image, which has a known format. */
struct raster {
    const struct scalar_type *scalar;
    const char *channels;
    size_t count;
    size_t width;
    size_t height;
    const char *bytes;
    /* The channels of a packed format. */
    struct text unpacked;
};

static void raster_free(struct raster *raster)
{
    text_free(&raster->unpacked);
}

static struct raster raster_of(const struct launch_output *output, const char *bytes)
{
    const struct launch_image *image = output->parameter->recorded_image;
    const struct pixel_format format = pixel_format_of(image);
    struct raster raster = {format.scalar,
                            format.channels,
                            strlen(format.channels),
                            range_size(&image->extent, 0),
                            range_size(&image->extent, 1),
                            bytes};
    if (bytes && format.packed_bits[0]) {
        pixels_unpack(&format, bytes, output->size, &raster.unpacked);
        raster.scalar = scalar_type_of(UNSIGNED_INTEGER, sizeof(uint16_t));
        raster.bytes = raster.unpacked.data;
    }
    return raster;
}

static double value_at(const struct raster *raster, size_t pixel, size_t channel)
{
    const struct number number = number_load(
        raster->scalar, raster->bytes + (pixel * raster->count + channel) * raster->scalar->size);
    if (raster->scalar->number_class == FLOATING_POINT)
        return number.real;
    return number.negative ? -(double)number.magnitude : (double)number.magnitude;
}

static bool is_shown(const struct raster *raster, size_t channel)
{
    return raster->count == 1 || raster->channels[channel] != 'A';
}

/* The values that become black and white. */
struct scale {
    double low;
    double high;
};

static struct scale scale_of(const struct raster *raster, bool is_normalized)
{
    struct scale scale = {0, is_normalized ? (double)largest_integer(raster->scalar) : 0};
    for (size_t i = 0; i < raster->width * raster->height * raster->count; i++) {
        const double value = value_at(raster, i / raster->count, i % raster->count);
        if (isfinite(value) && is_shown(raster, i % raster->count))
            scale = (struct scale){fmin(scale.low, value), fmax(scale.high, value)};
    }
    return scale.high > scale.low ? scale : (struct scale){0, 1};
}

static unsigned char brightness(double share)
{
    return (unsigned char)lround(BRIGHTEST * (share > 0 ? fmin(share, 1) : 0));
}

/* A pixel with a NaN or an infinity is magenta. */
static void paint(const struct raster *raster, struct scale scale, unsigned char *rgb)
{
    for (size_t pixel = 0; pixel < raster->width * raster->height; pixel++, rgb += 3) {
        bool is_finite = true;
        for (size_t channel = 0; channel < raster->count; channel++) {
            const double value = value_at(raster, pixel, channel);
            const unsigned char level = brightness((value - scale.low) / (scale.high - scale.low));
            is_finite &= isfinite(value) != 0;
            for (size_t colour = 0; colour < 3; colour++)
                if (raster->count == 1 || raster->channels[channel] == "RGB"[colour])
                    rgb[colour] = level;
        }
        if (!is_finite)
            memcpy(rgb, (const unsigned char[]){BRIGHTEST, 0, BRIGHTEST}, 3);
    }
}

static double error_at(const struct raster *a, const struct raster *b, size_t pixel)
{
    double largest = 0;
    for (size_t channel = 0; channel < a->count; channel++) {
        const double first = value_at(a, pixel, channel);
        const double second = value_at(b, pixel, channel);
        if (first != second && !(isnan(first) && isnan(second)))
            largest = fmax(largest, isfinite(first - second) ? fabs(first - second) : INFINITY);
    }
    return largest;
}

/* Equal is black and rounding dark blue. The rest goes from red to white, which is the worst. */
static void paint_difference(const struct raster *a, const struct raster *b, double tolerance,
                             unsigned char *rgb)
{
    double worst = 0;
    for (size_t pixel = 0; pixel < a->width * a->height; pixel++)
        worst = isfinite(error_at(a, b, pixel)) ? fmax(worst, error_at(a, b, pixel)) : worst;
    for (size_t pixel = 0; pixel < a->width * a->height; pixel++, rgb += 3) {
        const double error = error_at(a, b, pixel);
        const bool is_wrong = error > tolerance;
        rgb[0] = is_wrong ? BRIGHTEST : 0;
        rgb[1] = is_wrong ? brightness(isfinite(error) ? error / worst : 1) : 0;
        rgb[2] = is_wrong ? rgb[1] : error > 0 ? BRIGHTEST / 3 : 0;
    }
}

static void save(struct export_job *job, const char *name, const char *view,
                 const struct raster *raster, const unsigned char *rgb)
{
    AUTO_FREE char *file = xformat("%s.%s.png", name, view);
    AUTO(text_free) struct text png = {0};
    if (png_encode(&png, rgb, raster->width, raster->height))
        export_add_file(job, file, png.data, png.length);
    else if (!job->error->length)
        fail(job->error, "the image is too large for %s", file);
}

static void draw_output(struct export_job *job, const struct launch_output *output,
                        const struct pixel_format *format)
{
    const struct bench *bench = job->launch.bench;
    AUTO(raster_free) struct raster recorded = raster_of(output, output->recorded);
    AUTO(raster_free)
    struct raster replayed = raster_of(output, replayed_bytes(job->launch.attempt, output));
    if (!recorded.bytes && !replayed.bytes)
        return;
    AUTO_FREE char *name =
        export_name_of(job, (size_t)(output->parameter - bench->plan.parameters));
    AUTO_FREE unsigned char *rgb = xcalloc(recorded.width * recorded.height, 3);
    const struct scale scale = scale_of(recorded.bytes ? &recorded : &replayed,
                                        format->is_normalized && !format->packed_bits[0]);
    const struct raster *const rasters[] = {&recorded, &replayed};
    for (size_t i = 0; i < COUNT_OF(rasters); i++) {
        if (!rasters[i]->bytes)
            continue;
        memset(rgb, 0, recorded.width * recorded.height * 3);
        paint(rasters[i], scale, rgb);
        save(job, name, i ? "replayed" : "recorded", rasters[i], rgb);
    }
    if (!recorded.bytes || !replayed.bytes)
        return;
    const struct yardstick yardstick =
        yardstick_for(output, NULL, bench->options.tolerance.relative);
    paint_difference(&recorded, &replayed,
                     format->packed_bits[0] ? 1 : yardstick.absolute[format->scalar - scalar_types],
                     rgb);
    save(job, name, "difference", &recorded, rgb);
}

void export_pictures(struct export_job *job)
{
    EACH (output, job->launch.bench->outputs, job->launch.bench->output_count) {
        const struct launch_image *image = output->parameter->recorded_image;
        if (!image || image->type != CL_MEM_OBJECT_IMAGE2D || image->extent.axes != 2)
            continue;
        const struct pixel_format format = pixel_format_of(image);
        if (format.scalar && format.channels)
            draw_output(job, output, &format);
    }
}
