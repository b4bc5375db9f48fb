#include "app/request.h"

HrRequest *hr_request_new(const char *path)
{
    return hr_request_for(&(HrRequest){.write_percent = NAN}, path);
}

HrRequest *hr_request_for(const HrRequest *options, const char *path)
{
    HrRequest *request = g_memdup2(options, sizeof *options);
    request->path = g_strdup(path);
    request->platforms = g_strdupv(options->platforms);
    request->mapping = g_strdup(options->mapping);
    request->output = g_strdup(options->output);
    request->result = g_strdup(options->result);
    request->view = g_strdup(options->view);
    return request;
}

void hr_request_free(HrRequest *request)
{
    g_free(request->path);
    g_strfreev(request->platforms);
    g_free(request->mapping);
    g_free(request->output);
    g_free(request->result);
    g_free(request->view);
    g_free(request);
}
