<?xml version="1.0" encoding="UTF-8"?>
<!-- Which counters measure memory traffic; docs/reference/mapping.md describes the format. The
     first rule that matches a name decides. Of two units for one family and memory, the first is
     used. Names follow libpfm4, or else Linux perf and LIKWID; sizes follow LIKWID's groups. -->
<counter-rules version="1">

  <!-- Intel Xeon, Sandy Bridge-EP to Emerald Rapids, and Xeon Phi -->
  <unit families="snbep ivbep hswep bdx skx icx spr knl knm" prefix="{family}_unc_imc{channel}::"
        uncore-service="yes">
    <counter event="UNC_M_CAS_COUNT:RD" direction="read" bytes="64"/>
    <counter event="UNC_M_CAS_COUNT:WR" direction="write" bytes="64"/>
    <counter event="UNC_M_CAS_COUNT:ALL" direction="both" bytes="64"/>
    <other event="*"/>
  </unit>

  <!-- Granite Rapids: two sub-channels per controller -->
  <unit families="gnr" prefix="gnr_unc_imc{channel}::" uncore-service="yes">
    <counter event="UNC_M_CAS_COUNT_SCH0:RD" direction="read" bytes="64"/>
    <counter event="UNC_M_CAS_COUNT_SCH0:WR" direction="write" bytes="64"/>
    <counter event="UNC_M_CAS_COUNT_SCH1:RD" direction="read" bytes="64"/>
    <counter event="UNC_M_CAS_COUNT_SCH1:WR" direction="write" bytes="64"/>
    <counter event="UNC_M_CAS_COUNT_SCH0:ALL" direction="both" bytes="64"/>
    <counter event="UNC_M_CAS_COUNT_SCH1:ALL" direction="both" bytes="64"/>
    <other event="*"/>
  </unit>

  <!-- Xeon Phi's MCDRAM -->
  <unit families="knl knm" prefix="{family}_unc_edc_eclk{channel}::" memory="HBM">
    <counter event="UNC_E_RPQ_INSERTS" direction="read" bytes="64"/>
    <counter event="UNC_E_WPQ_INSERTS" direction="write" bytes="64"/>
    <other event="*"/>
  </unit>

  <!-- Xeon Max's HBM. A count is half a cache line, as in Intel PCM. -->
  <unit families="spr_hbm" prefix="*hbm*{channel}::" memory="HBM">
    <counter event="*CAS_COUNT?RD" direction="read" bytes="32"/>
    <counter event="*CAS_COUNT?WR" direction="write" bytes="32"/>
  </unit>

  <!-- Intel's socket links. What one socket receives, another has sent.
       Extrae's launcher needs each family's own spelling: TXL or TxL. -->
  <unit families="skx" prefix="{family}_unc_upi{channel}::" memory="Link" uncore-service="yes">
    <counter event="UNC_UPI_TXL_FLITS:ALL_DATA" direction="both" bytes="7.111111111111111"/>
    <other event="*"/>
  </unit>
  <unit families="icx spr" prefix="{family}_unc_upi{channel}::" memory="Link"
        uncore-service="yes">
    <counter event="UNC_UPI_TxL_FLITS:ALL_DATA" direction="both" bytes="7.111111111111111"/>
    <other event="*"/>
  </unit>
  <unit families="snbep ivbep hswep bdx" prefix="{family}_unc_qpi{channel}::" memory="Link"
        uncore-service="yes">
    <counter event="UNC_Q_TXL_FLITS_G0:DATA" direction="both" bytes="8"/>
    <other event="*"/>
  </unit>

  <!-- Intel desktop and laptop processors -->
  <unit families="intel_client" prefix="{unit}">
    <counter event="DRAM_READS" direction="read" bytes="64"/>
    <counter event="DRAM_WRITES" direction="write" bytes="64"/>
  </unit>

  <!-- AMD Zen 2 and 3 data fabric -->
  <unit families="zen2" prefix="{unit}">
    <counter event="dram_channel_data_controller_{channel}" direction="both" bytes="64"/>
  </unit>

  <!-- AMD Zen 4 and 5: memory controllers, then each generation's data fabric -->
  <unit families="zen4" prefix="{unit}">
    <counter event="umc_cas_cmd.rd" direction="read" bytes="64"/>
    <counter event="umc_cas_cmd.wr" direction="write" bytes="64"/>
    <counter event="umc_cas_cmd.all" direction="both" bytes="64"/>
  </unit>
  <unit families="zen4" prefix="{unit}" unconfirmed="yes">
    <counter event="local_processor_read_data_beats_cs{channel}" direction="read" bytes="64"/>
    <counter event="local_processor_write_data_beats_cs{channel}" direction="write" bytes="64"/>
    <counter event="remote_processor_read_data_beats_cs{channel}" direction="read" bytes="64"/>
    <counter event="remote_processor_write_data_beats_cs{channel}" direction="write" bytes="64"/>
  </unit>
  <unit families="zen4" prefix="{unit}" unconfirmed="yes">
    <counter event="local_or_remote_socket_read_data_beats_dram_{channel}" direction="read"
             bytes="64"/>
    <counter event="local_or_remote_socket_write_data_beats_dram_{channel}" direction="write"
             bytes="64"/>
  </unit>

  <!-- Kunpeng 920. Every name ends in cpu=0, so the super cluster gives the socket. -->
  <unit families="hisi_sccl" prefix="hisi_sccl{die}_ddrc{channel}::" dies-per-socket="4">
    <counter event="flux_rd" direction="read" bytes="32"/>
    <counter event="flux_wr" direction="write" bytes="32"/>
    <other event="*"/>
  </unit>

  <!-- ThunderX2 -->
  <unit families="tx2" prefix="tx2_dmc{channel}::">
    <counter event="UNC_DMC_READS" direction="read" bytes="64"/>
    <counter event="UNC_DMC_WRITES" direction="write" bytes="64"/>
    <counter event="UNC_DMC_DATA_TRANSFERS" direction="both" bytes="64"/>
    <other event="*"/>
  </unit>

  <!-- A64FX: each core's own traffic, then its core group's -->
  <unit families="a64fx" prefix="arm_a64fx::" memory="HBM" per-core="yes">
    <counter event="L2D_CACHE_REFILL" direction="read" bytes="256"/>
    <counter event="L2D_SWAP_DM" direction="read" bytes="-256"/>
    <counter event="L2D_CACHE_MIBMCH_PRF" direction="read" bytes="-256"/>
    <counter event="L2D_CACHE_WB" direction="write" bytes="256"/>
  </unit>
  <!-- PAPI leaves the core's own unit out of a name, and other Arm cores have L2D_CACHE_REFILL too -->
  <unit families="a64fx" prefix="" only-with="L2D_SWAP_DM" memory="HBM" per-core="yes">
    <counter event="L2D_CACHE_REFILL" direction="read" bytes="256"/>
    <counter event="L2D_SWAP_DM" direction="read" bytes="-256"/>
    <counter event="L2D_CACHE_MIBMCH_PRF" direction="read" bytes="-256"/>
    <counter event="L2D_CACHE_WB" direction="write" bytes="256"/>
  </unit>
  <unit families="a64fx" prefix="{unit}" memory="HBM" per-core="yes" group-total="yes"
        unconfirmed="yes">
    <counter event="BUS_READ_TOTAL_MEM" direction="read" bytes="256"/>
    <counter event="BUS_WRITE_TOTAL_MEM" direction="write" bytes="256"/>
  </unit>

  <!-- NVIDIA Grace -->
  <unit families="grace" prefix="{unit}">
    <counter event="cmem_rd_data" direction="read" bytes="32"/>
    <counter event="cmem_wr_total_bytes" direction="write" bytes="1"/>
  </unit>

  <!-- IBM POWER9, then the older nest counters -->
  <unit families="power" prefix="{unit}">
    <counter event="PM_MBA{channel}_READ_BYTES" direction="read" bytes="64"/>
    <counter event="PM_MBA{channel}_WRITE_BYTES" direction="write" bytes="64"/>
  </unit>
  <unit families="power" unconfirmed="yes">
    <counter event="powerpc_nest_mcs_read::MCS_{channel}" direction="read" bytes="64"/>
    <counter event="powerpc_nest_mcs_write::MCS_{channel}" direction="write" bytes="64"/>
  </unit>

  <!-- Not known, but worth showing to someone who writes a mapping -->
  <unit>
    <other event="*unc_*"/>
    <other event="*uncore*"/>
    <other event="*dram*"/>
    <other event="*hbm*"/>
  </unit>

  <!-- What `record` asks Linux for. For each memory, the first <pmu> whose units offer all its
       events is used, so free-running counters are never added to ordinary ones. -->
  <pmu name="uncore_imc_[0-9]*" family="gnr">
    <event terms="cas_count_read_sch0" direction="read" bytes="64"/>
    <event terms="cas_count_read_sch1" direction="read" bytes="64"/>
    <event terms="cas_count_write_sch0" direction="write" bytes="64"/>
    <event terms="cas_count_write_sch1" direction="write" bytes="64"/>
  </pmu>
  <pmu name="uncore_imc_[0-9]*">
    <event terms="cas_count_read" direction="read" bytes="64"/>
    <event terms="cas_count_write" direction="write" bytes="64"/>
  </pmu>
  <pmu name="uncore_hbm_[0-9]*" family="spr_hbm" memory="HBM">
    <event terms="event=0x05,umask=0xcf" direction="read" bytes="32"/>
    <event terms="event=0x05,umask=0xf0" direction="write" bytes="32"/>
  </pmu>
  <pmu name="uncore_imc" family="intel_client" whole-socket="yes">
    <event terms="data_reads" direction="read" bytes="64"/>
    <event terms="data_writes" direction="write" bytes="64"/>
  </pmu>
  <pmu name="uncore_imc_free_running*" family="intel_client">
    <event terms="data_read" direction="read" bytes="64"/>
    <event terms="data_write" direction="write" bytes="64"/>
  </pmu>
  <pmu name="amd_umc_[0-9]*" family="zen4">
    <event terms="event=0x0a,rdwrmask=1" direction="read" bytes="64"/>
    <event terms="event=0x0a,rdwrmask=2" direction="write" bytes="64"/>
  </pmu>
  <!-- Later generations have this unit too, with other events -->
  <pmu name="amd_df" only-on="zen2" family="zen2">
    <event terms="event=0x7,umask=0x38" channel="0" direction="both" bytes="64"/>
    <event terms="event=0x47,umask=0x38" channel="1" direction="both" bytes="64"/>
    <event terms="event=0x87,umask=0x38" channel="2" direction="both" bytes="64"/>
    <event terms="event=0xc7,umask=0x38" channel="3" direction="both" bytes="64"/>
    <event terms="event=0x107,umask=0x38" channel="4" direction="both" bytes="64"/>
    <event terms="event=0x147,umask=0x38" channel="5" direction="both" bytes="64"/>
    <event terms="event=0x187,umask=0x38" channel="6" direction="both" bytes="64"/>
    <event terms="event=0x1c7,umask=0x38" channel="7" direction="both" bytes="64"/>
  </pmu>
  <pmu name="nvidia_scf_pmu_[0-9]*" family="grace" whole-socket="yes">
    <event terms="cmem_rd_data" direction="read" bytes="32"/>
    <event terms="cmem_wr_total_bytes" direction="write" bytes="1"/>
  </pmu>
  <pmu name="arm_cmn_[0-9]*" whole-socket="yes">
    <event terms="hnf_mc_reqs" direction="both" bytes="64"/>
  </pmu>
  <pmu name="hisi_sccl*_ddrc*" family="hisi_sccl">
    <event terms="flux_rd" direction="read" bytes="32"/>
    <event terms="flux_wr" direction="write" bytes="32"/>
  </pmu>

  <!-- x86 processors, by the family and model numbers in /proc/cpuinfo -->
  <processor family="snbep" models="6-45"/>
  <processor family="ivbep" models="6-62"/>
  <processor family="hswep" models="6-63"/>
  <processor family="bdx" models="6-79 6-86"/>
  <processor family="knl" models="6-87"/>
  <processor family="knm" models="6-133"/>
  <processor family="skx" models="6-85"/>
  <processor family="icx" models="6-106 6-108"/>
  <processor family="spr" models="6-143 6-207"/>
  <processor family="zen2" models="23-49 25-1 25-8 25-48"/>
</counter-rules>
