/* The tasks of application 2, which read one memory channel, or one socket's links, each. */
#include "sample/machine.h"

#define LINE_BYTES 64.0
#define FLIT_BYTES (64.0 / 9)
#define CHANNEL_READERS (HR_SAMPLE_SOCKETS * HR_SAMPLE_CHANNELS)

/* What an idle socket moves, in bytes per nanosecond. */
static const HrSampleBurst background = {0, G_MAXUINT64, 0.35, 0.2, 0.05};

typedef struct {
    HrSpoolOwner owner;
    guint32 types[2];
    gboolean link;
    guint socket; /* whose bursts it sees; a socket sends what the other asks for */
    guint64 time, next;
    double bytes[2]; /* the whole socket's, since its last reading */
} Reader;

struct HrReaders {
    guint per_node, n_sockets;
    Reader *readers;
    GArray **bursts; /* HrSampleBurst, by node and socket */
};

guint hr_readers_per_node(const HrSampleOptions *options)
{
    return CHANNEL_READERS + (options->links ? HR_SAMPLE_SOCKETS : 0);
}

guint32 hr_channel_counter_type(guint socket, guint channel, gboolean write)
{
    return 46100000 + 10000 * socket + 100 * channel + write;
}

guint32 hr_link_counter_type(guint socket, guint link)
{
    return 46200000 + 10000 * socket + link;
}

static void start_reader(HrMachine *machine, Reader *reader, guint node, guint index, guint64 start)
{
    const HrSampleOptions *options = &machine->options;
    guint per_node = hr_readers_per_node(options), workers = options->ranks * options->threads;
    reader->owner = hr_spool_owner(node * (workers + per_node) + workers + index, 1,
                                   node * per_node + index, 0);
    reader->link = index >= CHANNEL_READERS;

    guint socket = reader->link ? index - CHANNEL_READERS : index / HR_SAMPLE_CHANNELS;
    reader->socket = node * HR_SAMPLE_SOCKETS + (reader->link ? !socket : socket);
    for (guint i = 0; i < 2; i++)
        reader->types[i] = reader->link
                               ? hr_link_counter_type(socket, i)
                               : hr_channel_counter_type(socket, index % HR_SAMPLE_CHANNELS, i);

    reader->time = start + hr_random(&machine->detail) % (HR_SAMPLE_PERIOD / 2);
    reader->next = reader->time + HR_SAMPLE_PERIOD;
    char *out = hr_spool_begin(machine->spool, 2, &reader->owner, reader->time, reader->time);
    out = hr_put_event(hr_put_event(out, HR_COUNTER_SET_TYPE, 2 + index), reader->types[0], 0);
    hr_spool_end(machine->spool, hr_put_event(out, reader->types[1], 0));
}

HrReaders *hr_readers_new(HrMachine *machine, guint64 start)
{
    HrReaders *readers = g_new(HrReaders, 1);
    readers->per_node = hr_readers_per_node(&machine->options);
    readers->n_sockets = machine->options.nodes * HR_SAMPLE_SOCKETS;
    readers->readers = g_new0(Reader, (gsize)machine->options.nodes * readers->per_node);
    readers->bursts = g_new(GArray *, readers->n_sockets);
    for (guint i = 0; i < readers->n_sockets; i++)
        readers->bursts[i] = g_array_new(FALSE, FALSE, sizeof(HrSampleBurst));

    for (guint node = machine->first_node; node < machine->end_node; node++)
        for (guint i = 0; i < readers->per_node; i++)
            start_reader(machine, &readers->readers[node * readers->per_node + i], node, i, start);
    return readers;
}

void hr_readers_free(HrReaders *readers)
{
    for (guint i = 0; i < readers->n_sockets; i++)
        g_array_unref(readers->bursts[i]);
    g_free(readers->bursts);
    g_free(readers->readers);
    g_free(readers);
}

void hr_readers_add(HrReaders *readers, guint node, guint socket, const HrSampleBurst *burst)
{
    g_array_append_vals(readers->bursts[node * HR_SAMPLE_SOCKETS + socket], burst, 1);
}

static void count_burst(Reader *reader, const HrSampleBurst *burst, guint64 until)
{
    guint64 begin = MAX(burst->begin, reader->time), end = MIN(burst->end, until);
    double overlap = end > begin ? (gint64)(end - begin) : 0;
    reader->bytes[0] += overlap * (reader->link ? burst->remote : burst->read);
    reader->bytes[1] += overlap * (reader->link ? burst->remote : burst->write);
}

static void count_until(const HrReaders *readers, Reader *reader, guint64 time)
{
    const GArray *bursts = readers->bursts[reader->socket];
    count_burst(reader, &background, time);
    for (guint i = 0; i < bursts->len; i++)
        count_burst(reader, &g_array_index(bursts, HrSampleBurst, i), time);
    reader->time = time;
}

static void write_reading(HrMachine *machine, Reader *reader)
{
    double unit = reader->link ? FLIT_BYTES * HR_SAMPLE_LINKS : LINE_BYTES * HR_SAMPLE_CHANNELS;
    char *out = hr_spool_begin(machine->spool, 2, &reader->owner, reader->time, reader->time);
    out = hr_put_site(out, HR_SAMPLED_TYPE, HR_SAMPLED_LINE_TYPE, HR_SITE_NONE);
    for (guint i = 0; i < 2; i++) {
        double noise = hr_random_between(&machine->detail, 0.99, 1.01);
        out = hr_put_event(out, reader->types[i], (gint64)(reader->bytes[i] / unit * noise));
        reader->bytes[i] = 0;
    }
    hr_spool_end(machine->spool, out);
}

void hr_readers_advance(HrMachine *machine, guint64 time)
{
    HrReaders *readers = machine->readers;
    for (guint i = machine->first_node * readers->per_node;
         i < machine->end_node * readers->per_node; i++) {
        Reader *reader = &readers->readers[i];
        while (reader->next < time) {
            count_until(readers, reader, reader->next);
            write_reading(machine, reader);
            reader->next += HR_SAMPLE_PERIOD - 8192 + hr_random(&machine->detail) % 16384;
        }
        count_until(readers, reader, time);
    }
    for (guint i = 0; i < readers->n_sockets; i++)
        g_array_set_size(readers->bursts[i], 0);
}
