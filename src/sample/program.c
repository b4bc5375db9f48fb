/* The imaginary program's source text, and the look-up of its call sites. */
#include "sample/program.h"

#include "sample/sample.h"
#include "sample/spool.h"

#define NOTICE HR_SAMPLE_SOURCE_MARK " to go with its sample trace. It was never run. */\n"

static const char main_text[] =
    NOTICE "#include \"wave.h\"\n"
           "\n"
           "void Allocate(Mesh *m)\n"
           "{\n"
           "    m->strain = malloc(8 * m->cells * sizeof(double));\n"
           "    m->force = malloc(3 * m->cells * sizeof(double));\n"
           "    m->velocity = calloc(3 * m->cells, sizeof(double));\n"
           "    m->pressure = malloc(m->cells / 2 * sizeof(double));\n"
           "    m->pressure = realloc(m->pressure, m->cells * sizeof(double));\n"
           "    m->bins = malloc(MAX_THREADS * sizeof(long));\n"
           "}\n"
           "\n"
           "void ExchangeHalo(Mesh *m, double *field, int sides)\n"
           "{\n"
           "    MPI_Request requests[8];\n"
           "    for (int s = 0; s < sides; s++)\n"
           "        MPI_Irecv(ghosts(field, s), m->face, MPI_DOUBLE, m->peer[s], s ^ 1, WORLD,\n"
           "                  &requests[s]);\n"
           "    for (int s = 0; s < sides; s++)\n"
           "        MPI_Isend(border(field, s), m->face, MPI_DOUBLE, m->peer[s], s, WORLD,\n"
           "                  &requests[sides + s]);\n"
           "    MPI_Waitall(2 * sides, requests, MPI_STATUSES_IGNORE);\n"
           "}\n"
           "\n"
           "void TimeStep(Mesh *m)\n"
           "{\n"
           "    CalcForce(m);\n"
           "    ExchangeHalo(m, m->force, 4);\n"
           "    Integrate(m);\n"
           "    for (int sweep = 0; sweep < SWEEPS; sweep++) {\n"
           "        RelaxPressure(m);\n"
           "        ExchangeHalo(m, m->pressure, 2);\n"
           "        MPI_Allreduce(MPI_IN_PLACE, &m->residual, 1, MPI_DOUBLE, MPI_SUM, WORLD);\n"
           "    }\n"
           "    CalcEnergyForElems(m);\n"
           "    TallyCells(m);\n"
           "    MPI_Allreduce(MPI_IN_PLACE, &m->dt, 1, MPI_DOUBLE, MPI_MIN, WORLD);\n"
           "}\n"
           "\n"
           "int main(int argc, char **argv)\n"
           "{\n"
           "    Mesh m;\n"
           "    MPI_Init(&argc, &argv);\n"
           "    MPI_Comm_rank(WORLD, &m.rank);\n"
           "    MPI_Comm_size(WORLD, &m.ranks);\n"
           "    MPI_Bcast(&m.steps, 1, MPI_LONG, 0, WORLD);\n"
           "    Allocate(&m);\n"
           "    InitMesh(&m);\n"
           "    MPI_Barrier(WORLD);\n"
           "    for (long step = 1; step <= m.steps; step++) {\n"
           "        TimeStep(&m);\n"
           "        if (step % CHECKPOINT_STEPS == 0) {\n"
           "            MPI_Reduce(&total_energy, &m.energy, 1, MPI_DOUBLE, MPI_SUM, 0, WORLD);\n"
           "            Checkpoint(&m);\n"
           "        }\n"
           "    }\n"
           "    return MPI_Finalize();\n"
           "}\n";

static const char kernels_text[] =
    NOTICE "#include \"wave.h\"\n"
           "\n"
           "double eos_table[4096];\n"
           "double total_energy;\n"
           "long hot_cells, cold_cells;\n"
           "long stage[8];\n"
           "double clock_time;\n"
           "\n"
           "void InitMesh(Mesh *m)\n"
           "{\n"
           "#pragma omp parallel for\n"
           "    for (long i = 0; i < m->cells; i++) {\n"
           "        m->strain[8 * i] = rest_strain(i);\n"
           "        m->velocity[3 * i] = pulse(i);\n"
           "    }\n"
           "}\n"
           "\n"
           "/* Eight loads for each store, and next to no arithmetic. */\n"
           "void CalcForce(Mesh *m)\n"
           "{\n"
           "    stage[0] = STAGE_FORCE;\n"
           "#pragma omp parallel for\n"
           "    for (long i = 0; i < m->cells; i++) {\n"
           "        double sum = 0;\n"
           "        for (int corner = 0; corner < 8; corner++)\n"
           "            sum += m->strain[corner * m->cells + i];\n"
           "        m->force[3 * i] = sum * m->stiffness;\n"
           "    }\n"
           "}\n"
           "\n"
           "void Integrate(Mesh *m)\n"
           "{\n"
           "#pragma omp parallel for\n"
           "    for (long i = 0; i < 3 * m->cells; i++) {\n"
           "        double v = m->velocity[i] * m->damping;\n"
           "        m->velocity[i] = v + m->force[i] * m->dt;\n"
           "    }\n"
           "}\n"
           "\n"
           "void RelaxPressure(Mesh *m)\n"
           "{\n"
           "#pragma omp parallel for\n"
           "    for (long i = 1; i < m->cells - 1; i += 2) {\n"
           "        double p = m->pressure[i - 1] + m->pressure[i + 1];\n"
           "        m->pressure[i] = 0.5 * p;\n"
           "    }\n"
           "}\n"
           "\n"
           "/* Some ranks hold far more shocked cells than others. */\n"
           "void CalcEnergyForElems(Mesh *m)\n"
           "{\n"
           "#pragma omp parallel\n"
           "    {\n"
           "        double *scratch = malloc(8192 * sizeof(double));\n"
           "        scratch[0] = m->dt;\n"
           "        free(scratch);\n"
           "#pragma omp for\n"
           "        for (long i = 0; i < m->shocked; i++) {\n"
           "            double e = eos_table[material(i)];\n"
           "            set_energy(m, i, pow(e, m->gamma) * exp(-e));\n"
           "        }\n"
           "        if (omp_get_thread_num() == 1)\n"
           "            stage[1] = STAGE_ENERGY;\n"
           "    }\n"
           "}\n"
           "\n"
           "void TallyCells(Mesh *m)\n"
           "{\n"
           "#pragma omp parallel for\n"
           "    for (long i = 0; i < m->shocked; i++) {\n"
           "        int thread = omp_get_thread_num();\n"
           "        m->bins[thread] += is_shocked(m, i);\n"
           "#pragma omp atomic\n"
           "        total_energy += energy(m, i);\n"
           "        *(thread % 2 ? &cold_cells : &hot_cells) += 1;\n"
           "        if (thread == 0)\n"
           "            clock_time += m->dt / m->shocked;\n"
           "    }\n"
           "}\n"
           "\n"
           "void Checkpoint(Mesh *m)\n"
           "{\n"
           "    memcpy(m->saved, m->velocity, 3 * m->cells * sizeof(double));\n"
           "    memset(m->force, 0, 3 * m->cells * sizeof(double));\n"
           "}\n";

const HrSampleSource hr_sample_sources[] = {
    {"wave.c", main_text},
    {HR_SAMPLE_HOT_FILE, kernels_text},
};

static const char *const function_names[HR_N_FUNCTIONS] = {
    "main",         "TimeStep",      "Allocate",
    "ExchangeHalo", "InitMesh",      HR_SAMPLE_HOT_FUNCTION,
    "Integrate",    "RelaxPressure", "CalcEnergyForElems",
    "TallyCells",   "Checkpoint",
};

/* A site's line is the first in its file that holds the text. */
static const struct {
    HrSampleFunction function;
    const char *text;
} sites[HR_N_SITES] = {
    [HR_SITE_MPI_INIT] = {HR_FUNCTION_MAIN, "MPI_Init"},
    [HR_SITE_COMM_RANK] = {HR_FUNCTION_MAIN, "MPI_Comm_rank"},
    [HR_SITE_COMM_SIZE] = {HR_FUNCTION_MAIN, "MPI_Comm_size"},
    [HR_SITE_BCAST] = {HR_FUNCTION_MAIN, "MPI_Bcast"},
    [HR_SITE_CALL_ALLOCATE] = {HR_FUNCTION_MAIN, "Allocate(&m)"},
    [HR_SITE_BARRIER] = {HR_FUNCTION_MAIN, "MPI_Barrier"},
    [HR_SITE_CALL_STEP] = {HR_FUNCTION_MAIN, "TimeStep(&m)"},
    [HR_SITE_REDUCE] = {HR_FUNCTION_MAIN, "MPI_Reduce"},
    [HR_SITE_FINALIZE] = {HR_FUNCTION_MAIN, "MPI_Finalize"},
    [HR_SITE_FORCE_HALO] = {HR_FUNCTION_TIME_STEP, "m->force, 4"},
    [HR_SITE_SWEEP_HALO] = {HR_FUNCTION_TIME_STEP, "m->pressure, 2"},
    [HR_SITE_RESIDUAL] = {HR_FUNCTION_TIME_STEP, "&m->residual"},
    [HR_SITE_TIME_INCREMENT] = {HR_FUNCTION_TIME_STEP, "&m->dt"},
    [HR_SITE_NEW_STRAIN] = {HR_FUNCTION_ALLOCATE, "strain = malloc"},
    [HR_SITE_NEW_FORCE] = {HR_FUNCTION_ALLOCATE, "force = malloc"},
    [HR_SITE_NEW_VELOCITY] = {HR_FUNCTION_ALLOCATE, "calloc"},
    [HR_SITE_NEW_PRESSURE] = {HR_FUNCTION_ALLOCATE, "pressure = malloc"},
    [HR_SITE_GROW_PRESSURE] = {HR_FUNCTION_ALLOCATE, "realloc"},
    [HR_SITE_NEW_BINS] = {HR_FUNCTION_ALLOCATE, "bins = malloc"},
    [HR_SITE_IRECV] = {HR_FUNCTION_HALO, "MPI_Irecv"},
    [HR_SITE_ISEND] = {HR_FUNCTION_HALO, "MPI_Isend"},
    [HR_SITE_WAITALL] = {HR_FUNCTION_HALO, "MPI_Waitall"},
    [HR_SITE_INIT] = {HR_FUNCTION_INIT, "void InitMesh"},
    [HR_SITE_INIT_STRAIN] = {HR_FUNCTION_INIT, "rest_strain"},
    [HR_SITE_INIT_VELOCITY] = {HR_FUNCTION_INIT, "pulse"},
    [HR_SITE_FORCE] = {HR_FUNCTION_FORCE, "void CalcForce"},
    [HR_SITE_FORCE_GATHER] = {HR_FUNCTION_FORCE, "sum +="},
    [HR_SITE_FORCE_STORE] = {HR_FUNCTION_FORCE, "stiffness"},
    [HR_SITE_FORCE_STAGE] = {HR_FUNCTION_FORCE, "STAGE_FORCE"},
    [HR_SITE_INTEGRATE] = {HR_FUNCTION_INTEGRATE, "void Integrate"},
    [HR_SITE_INTEGRATE_LOAD] = {HR_FUNCTION_INTEGRATE, "damping"},
    [HR_SITE_INTEGRATE_STORE] = {HR_FUNCTION_INTEGRATE, "= v +"},
    [HR_SITE_RELAX] = {HR_FUNCTION_RELAX, "void RelaxPressure"},
    [HR_SITE_RELAX_STENCIL] = {HR_FUNCTION_RELAX, "double p ="},
    [HR_SITE_RELAX_STORE] = {HR_FUNCTION_RELAX, "0.5 * p"},
    [HR_SITE_ENERGY] = {HR_FUNCTION_ENERGY, "void CalcEnergyForElems"},
    [HR_SITE_ENERGY_TABLE] = {HR_FUNCTION_ENERGY, "material(i)"},
    [HR_SITE_ENERGY_POWER] = {HR_FUNCTION_ENERGY, "set_energy"},
    [HR_SITE_ENERGY_STAGE] = {HR_FUNCTION_ENERGY, "STAGE_ENERGY"},
    [HR_SITE_NEW_SCRATCH] = {HR_FUNCTION_ENERGY, "scratch = malloc"},
    [HR_SITE_ENERGY_SCRATCH] = {HR_FUNCTION_ENERGY, "scratch[0]"},
    [HR_SITE_TALLY] = {HR_FUNCTION_TALLY, "void TallyCells"},
    [HR_SITE_TALLY_BINS] = {HR_FUNCTION_TALLY, "bins[thread]"},
    [HR_SITE_TALLY_TOTAL] = {HR_FUNCTION_TALLY, "total_energy +="},
    [HR_SITE_TALLY_CELLS] = {HR_FUNCTION_TALLY, "&cold_cells"},
    [HR_SITE_TALLY_CLOCK] = {HR_FUNCTION_TALLY, "clock_time +="},
    [HR_SITE_CHECKPOINT] = {HR_FUNCTION_CHECKPOINT, "void Checkpoint"},
    [HR_SITE_CHECKPOINT_COPY] = {HR_FUNCTION_CHECKPOINT, "memcpy"},
    [HR_SITE_CHECKPOINT_CLEAR] = {HR_FUNCTION_CHECKPOINT, "memset"},
};

const char *hr_sample_function_name(HrSampleFunction function)
{
    return function_names[function];
}

HrSampleFunction hr_sample_site_function(HrSampleSite site)
{
    return sites[site].function;
}

static const HrSampleSource *site_source(HrSampleSite site)
{
    return &hr_sample_sources[sites[site].function >= HR_FUNCTION_INIT];
}

const char *hr_sample_site_file(HrSampleSite site)
{
    return site_source(site)->name;
}

guint hr_sample_site_line(HrSampleSite site)
{
    const char *text = site_source(site)->text;
    const char *found = strstr(text, sites[site].text);
    guint line = 1;
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}

char *hr_put_site(char *out, guint32 function_type, guint32 line_type, HrSampleSite site)
{
    if (site == HR_SITE_NONE)
        return hr_put_event(hr_put_event(out, function_type, 1), line_type, 1);
    out = hr_put_event(out, function_type, HR_FIRST_CODE_ID + sites[site].function);
    return hr_put_event(out, line_type, HR_FIRST_CODE_ID + site - 1);
}
