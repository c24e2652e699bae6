// Converts the one table of an SQL dump with ClickHouse, through its npm package `chdb`, and prints
// the seconds that this took without ClickHouse's start-up.
// usage: node clickhouse.js DUMP OUTPUT Parquet|Avro|JSONEachRow|CSV
const { query } = require("chdb");

const [dump, output, format] = process.argv.slice(2).map((text) => text.replace(/[\\']/g, "\\$&"));

query("SELECT 1");
const start = performance.now();
query(`INSERT INTO FUNCTION file('${output}', '${format}') SELECT * FROM file('${dump}', MySQLDump)
       SETTINGS engine_file_truncate_on_insert = 1, output_format_compression_level = 1,
                output_format_parquet_compression_method = 'zstd', output_format_avro_codec = 'zstd',
                output_format_parquet_write_bloom_filter = 0`);
console.log((performance.now() - start) / 1000);
