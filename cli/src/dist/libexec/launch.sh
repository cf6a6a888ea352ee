# shellcheck shell=bash
# How Java is started, in a checkout and in the distribution alike. The caller sets root, lib and class_path.

fail() {
  echo "freshet: $1" >&2
  exit 1
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "no Java found; install version 17 or later, or set JAVA_HOME"

# DuckDB's driver inflates its 70 MB library at every start, unless its jar lacks it and it lies beside the jar.
unpack_duckdb() (
  folder=$1 scratch=$2/duckdb
  case $(uname -sm) in
    'Linux x86_64') library=libduckdb_java.so_linux_amd64 ;;
    'Linux aarch64') library=libduckdb_java.so_linux_arm64 ;;
    'Darwin arm64') library=libduckdb_java.so_macos_arm64 ;;
    *) exit ;;
  esac
  mkdir "$scratch" && cd "$scratch" && "${java%java}jar" xf "$lib"/duckdb_jdbc-*.jar org META-INF "$library" &&
    "${java%java}jar" cfM duckdb_jdbc.jar org META-INF && rm -r org META-INF && [[ ! -e $folder ]] && mv "$scratch" "$folder"
)

prefer_unpacked_duckdb() {
  [[ -s $1/duckdb_jdbc.jar ]] || return 0
  local jar jars=$1/duckdb_jdbc.jar
  for jar in "$lib"/*.jar; do
    [[ $jar == "$lib"/duckdb_jdbc-* ]] || jars+=:$jar
  done
  class_path=${class_path%"$lib/*"}$jars
}

# Classes that are parsed and verified beforehand take about a second off every start. Java does without them if this fails.
archive_classes() (
  archive=$1
  example=("$root/examples/shop/pipeline.yaml" "$root/examples/shop/orders.csv")
  rehearsal=$(mktemp -d "$archive.XXXXXX") || exit
  trap 'rm -rf "$rehearsal"' EXIT
  packed_class_path=$class_path
  unpack_duckdb "$archive.duckdb" "$rehearsal" || true
  prefer_unpacked_duckdb "$archive.duckdb"
  # This also shows whether the library can be loaded from where it now lies.
  if ! "$java" -XX:DumpLoadedClassList="$rehearsal/lazy.list" -cp "$class_path" dev.freshet.cli.Freshet \
    lazy "$root/examples/seismic" --data-dir "$rehearsal/lazy" \
    "select avg(D.sample_value) from mseed.dataview where F.station = 'ISK' and D.sample_time > '2010-01-01'"; then
    rm -rf "$archive.duckdb"
    class_path=$packed_class_path
  fi
  "$java" -XX:DumpLoadedClassList="$rehearsal/again.list" -cp "$class_path" dev.freshet.cli.Freshet \
    lazy "$root/examples/seismic" --data-dir "$rehearsal/lazy" --format csv "from mseed.files"
  "$java" -XX:DumpLoadedClassList="$rehearsal/load.list" -cp "$class_path" dev.freshet.cli.Freshet \
    load "${example[@]}" --data-dir "$rehearsal/data"
  "$java" -XX:DumpLoadedClassList="$rehearsal/batch.list" -cp "$class_path" dev.freshet.cli.Freshet \
    batch "${example[@]}" --out "$rehearsal/out"
  # No rehearsal can count on a MySQL server, so its driver goes in whole, less the X protocol.
  for driver in "$lib"/{mysql-connector-j,HikariCP}-*.jar; do
    "${java%java}jar" tf "$driver" | grep -vE '^META-INF|/x/|xdevapi' | sed -n 's/\.class$//p'
  done >"$rehearsal/mysql.list"
  # Each list numbers its classes from zero. A line that still holds a number is of a class that is made at run time.
  # A lambda that names picocli would have its classes linked, and Java leaves such old ones out if they are.
  sed 's/ id: [0-9]*$//' "$rehearsal"/*.list |
    awk '!/ id: / && !/^@lambda-proxy .*Lpicocli/ && !seen[$0]++' >"$rehearsal/classes"
  "$java" -Xshare:dump -XX:SharedClassListFile="$rehearsal/classes" -XX:SharedArchiveFile="$rehearsal/archive" -cp "$class_path" &&
    mv -f "$rehearsal/archive" "$archive"
)

# Whether Linux gives them to those who ask. They make looking keys up in a large state cheaper.
has_huge_pages() {
  local setting=/sys/kernel/mm/transparent_hugepage/enabled
  [[ -r $setting && $(<$setting) == *'[madvise]'* ]]
}

# Takes the archive of classes, which need not exist, and then the command's arguments.
launch() {
  local archive=$1
  shift
  prefer_unpacked_duckdb "$archive.duckdb"

  # Java reads arguments and file names in the locale's encoding, which must be able to hold them.
  [[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8

  local options=(--enable-native-access=ALL-UNNAMED)
  # Java sizes a service's heap and picks its collector to suit the machine. A command that ends needs neither short
  # pauses nor much memory, since it spills what is large.
  if [[ ! ${1:-} =~ ^(run|warehouse|agent)$ ]]; then
    options+=(-Xmx1g)
    [[ "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-}" == *-XX:+Use*GC* ]] || options+=(-XX:+UseSerialGC)
  fi
  [[ -s $archive ]] && options+=(-XX:SharedArchiveFile="$archive" -Xlog:disable -Xlog:all=error:stderr '-Xlog:cds*=off:stderr')
  # Left alone, Java stops for a full collection whenever its classes have grown by some megabytes.
  options+=(-XX:MetaspaceSize=128m)
  [[ ${1:-} =~ ^(run|warehouse|load|batch)$ ]] && has_huge_pages && options+=(-XX:+UseTransparentHugePages)
  if [[ ${1:-} == lazy ]]; then
    # The archive is mapped where it was made, which spares rewriting it. Picocli need not look for types that no option has.
    options+=(-XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0
      '-Dpicocli.converters.excludes=java.(sql|time).*')
    # DuckDB's driver would spend a tenth of a second on setting up the flight recorder.
    [[ "${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-}" == *FlightRecord* ]] || options+=(-Djfr.unsupported.vm=true)
    # One lazy query is mostly over before the optimizing compiler, or the counting for it, could pay back.
    [[ " $*" == *" --eager"* || " $*" == *" --http"* ]] || options+=(-XX:TieredStopAtLevel=1)
  fi
  [[ -t 2 ]] && options+=(-Dfreshet.terminal=true)
  [[ -t 1 ]] && options+=(-Dfreshet.screen=true)

  set -f
  # shellcheck disable=SC2086 # JAVA_OPTS holds several words.
  exec "$java" "${options[@]}" ${JAVA_OPTS:-} -cp "$class_path${CLASSPATH:+:$CLASSPATH}" dev.freshet.cli.Freshet "$@"
}
