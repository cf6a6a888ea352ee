package dev.freshet.pipeline.sections;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.pipeline.Quotients;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.Units;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.SourceSpec;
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
 * @param gateway the topic that a gateway writes senders' blocks to, and that a Flink job reads them from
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
        Optional<LiveSource.Kafka> gateway) {
    private static final int MAX_FILE_BYTES = 2 << 20;

    public static Pipeline read(Path file, Map<String, String> environment) {
        return parse(file, text(file), environment);
    }

    /** Reads the text as if it were the file's. */
    public static Pipeline parse(Path file, String text, Map<String, String> environment) {
        return of(Setting.ofFile(file, text, environment));
    }

    public static Pipeline of(Setting wholeFile) {
        return PipelineReader.read(wholeFile);
    }

    /**
     * What an earlier plan runs in: its own name, sources and tables, with this pipeline's warehouse, tuning, alerts and
     * security. It has no live sources and no views, and its steps are known only to its logical plan.
     */
    public Pipeline surrounding(
            String earlierName,
            ZoneId earlierZone,
            Quotients earlierQuotients,
            List<SourceSpec> earlierSources,
            List<TableSettings> earlierTables) {
        Setting nothing = Setting.ofLiteral(file, "{}");
        return new Pipeline(
                file,
                earlierName,
                earlierZone,
                earlierQuotients,
                earlierSources.stream()
                        .map(spec -> new SourceSettings(
                                nothing.place(), spec, FileFormat.DETECTED, Optional.empty(), Optional.empty()))
                        .toList(),
                List.of(),
                earlierTables,
                PipelineReader.groups(nothing, earlierTables),
                List.of(),
                UpdateSettings.read(nothing),
                List.of(),
                alerts,
                warehouse,
                engine,
                log,
                security.withoutSenders(),
                Optional.empty());
    }

    public Optional<SourceSettings> source(String sourceName) {
        return sources.stream()
                .filter(source -> source.spec().name().equals(sourceName))
                .findAny();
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
