/* A gzip stream that writes to memory. */
#include "analysis/flow/efg.h"

GOutputStream *hr_packer_new(void)
{
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
    return g_converter_output_stream_new(memory, G_CONVERTER(zlib));
}

GBytes *hr_packer_finish(GOutputStream *gzip)
{
    g_output_stream_close(gzip, NULL, NULL);
    GOutputStream *memory = g_filter_output_stream_get_base_stream(G_FILTER_OUTPUT_STREAM(gzip));
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}
