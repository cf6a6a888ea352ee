package dev.freshet.pipeline;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.GroupSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pipeline file whose every part is well formed. Whether the parts fit each other is for the planner to say.
 *
 * @param written the whole file
 * @param groups those that tables belong to
 */
public record Pipeline(
        Path file,
        String name,
        ZoneId zone,
        Quotients quotients,
        List<SourceSettings> sources,
        List<StepSettings> steps,
        List<TableSettings> tables,
        List<GroupSpec> groups,
        List<ViewSettings> views,
        UpdateSettings updates,
        List<TestSettings> tests,
        List<AlertSettings> alerts,
        WarehouseSettings warehouse,
        EngineSettings engine,
        LogSettings log,
        SecuritySettings security,
        Setting written) {
    private static final int MAX_FILE_BYTES = 2 << 20;

    public static Pipeline read(Path file, Map<String, String> environment) {
        return parse(file, text(file), environment);
    }

    /** Reads the text as if it were the file's. */
    public static Pipeline parse(Path file, String text, Map<String, String> environment) {
        return PipelineReader.read(YamlReader.read(file, text, new Variables(environment)));
    }

    public Optional<SourceSettings> source(String sourceName) {
        return sources.stream()
                .filter(source -> source.spec().name().equals(sourceName))
                .findAny();
    }

    /** The topic that a gateway writes senders' blocks to, and that a Flink job reads them from. */
    public Optional<LiveSource.Kafka> gateway() {
        return written.find("gateway").map(LiveSource.Kafka::new);
    }

    /** The zone that a setting names. */
    public static ZoneId zoneOf(Setting name) {
        return name.parse(PipelineReader::zone);
    }

    /** What the file holds, with no variable filled in. */
    public static String text(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new FreshetException(
                        Fault.USAGE,
                        file + ": over " + Units.formatSize(MAX_FILE_BYTES) + ", too large for a pipeline file");
            }
            // No UTF-8 text starts with FE or FF; a UTF-16 byte-order mark does.
            boolean wide = bytes.length > 0 && (bytes[0] & 0xFE) == 0xFE;
            return (wide ? UTF_16 : UTF_8)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new FreshetException(Fault.USAGE, file + ": not UTF-8 text; save the pipeline file as UTF-8", e);
        } catch (IOException e) {
            throw new FreshetException(Fault.USAGE, file + ": cannot read the pipeline file: " + Messages.reason(e), e);
        }
    }
}
