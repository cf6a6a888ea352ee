package dev.freshet.cli.predict;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.ServiceClient;
import dev.freshet.adsa.forecast.ForecastQuestion;
import dev.freshet.adsa.forecast.ForecastRoute;
import dev.freshet.adsa.forecast.Prediction;
import dev.freshet.adsa.forecast.Predictor;
import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.DurationConverter;
import dev.freshet.cli.options.FileArguments;
import dev.freshet.cli.options.PipelineOptions;
import dev.freshet.cli.options.ResultOptions;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Secret;
import dev.freshet.records.pack.RowPack;
import dev.freshet.transport.http.JsonBodies;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "predict",
        description =
                "Forecasts queues, freshness and capacity: from the running service, its saved fit, or sample files.")
public final class PredictCommand implements Callable<Integer> {
    public static final String TRIAL_WAREHOUSE = "--trial-warehouse";

    private static final int MOST_ROWS_PER_SECOND = 1_000_000;
    private static final int MOST_SECONDS = 120;

    private final Terminal terminal;

    @Spec
    private CommandSpec spec;

    @Mixin
    private PipelineOptions pipeline;

    @Parameters(
            index = "1..*",
            arity = "0..*",
            paramLabel = "SOURCE=FILE",
            description =
                    "Samples to measure on, apart from your data and your warehouse. The last source is the live one.")
    private List<String> samples = List.of();

    @Option(names = "--scale", paramLabel = "X", description = "So many times the measured rate. Default: 1.")
    private double scale = 1;

    @Option(
            names = "--target",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "Finds the block size and worker count that give this mean freshness.")
    private @Nullable Duration target;

    @Option(
            names = "--outage",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "The outage to catch up from. Default: 10m.")
    private Duration outage = ForecastQuestion.DEFAULT_OUTAGE;

    @Option(names = "--rate", paramLabel = "N", description = "Rows a second for samples. Default: ${DEFAULT-VALUE}.")
    private int rowsPerSecond = 5_000;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long samples are sent. Default: ${DEFAULT-VALUE}.")
    private int seconds = 10;

    @Option(
            names = TRIAL_WAREHOUSE,
            paramLabel = "JDBC_URL",
            description = "An empty database that the samples may fill. Default: a scratch embedded one.")
    private @Nullable String trialWarehouse;

    @Mixin
    private ResultOptions result;

    public PredictCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        requireSamplesForTrialOptions();
        ForecastQuestion question = new ForecastQuestion(scale, outage, Optional.ofNullable(target));
        Deployment deployment = pipeline.read(terminal);
        Optional<ServiceClient> service = samples.isEmpty() ? ServiceClient.on(deployment.folder()) : Optional.empty();
        Prediction prediction = service.isPresent()
                ? service.get().get(ForecastRoute.asking(question), Prediction.class)
                : (samples.isEmpty() ? saved(deployment) : sampled(deployment)).answer(question);
        print(prediction);
        prediction.warnings().forEach(warning -> terminal.say("warning: " + warning.message()));
        return ExitCode.DONE;
    }

    private void requireSamplesForTrialOptions() {
        for (String option : List.of("--rate", "--seconds", TRIAL_WAREHOUSE)) {
            if (samples.isEmpty() && spec.commandLine().getParseResult().hasMatchedOption(option)) {
                throw new FreshetException(Fault.USAGE, option + " is for a trial; give samples as SOURCE=FILE");
            }
        }
    }

    private Predictor saved(Deployment deployment) {
        ModelFit fit = ModelFit.savedIn(deployment.folder().path(), deployment.plan())
                .orElseThrow(() -> new FreshetException(Fault.INPUT, Predictor.NOTHING_MEASURED));
        terminal.say("no service is running; this is from the saved fit, and for the warehouse that it was made on");
        return new Predictor(deployment.plan(), fit);
    }

    private Predictor sampled(Deployment deployment) throws IOException, InterruptedException {
        if (seconds < 1 || seconds > MOST_SECONDS || rowsPerSecond < 1 || rowsPerSecond > MOST_ROWS_PER_SECOND) {
            throw new FreshetException(
                    Fault.USAGE,
                    "give --seconds from 1 to " + MOST_SECONDS + ", and --rate from 1 to " + MOST_ROWS_PER_SECOND);
        }
        return new SampleTrial(
                        deployment.plan(),
                        Optional.ofNullable(trialWarehouse).map(Secret::new),
                        rowsPerSecond,
                        Duration.ofSeconds(seconds),
                        terminal)
                .measure(FileArguments.files(samples, deployment.pipeline()));
    }

    private void print(Prediction prediction) throws IOException {
        PredictionText report = new PredictionText(prediction);
        if (result.isJson()) {
            terminal.out().write(JsonBodies.write(List.of(prediction)));
            terminal.out().write('\n');
        } else if (result.isTable()) {
            report.heading().forEach(terminal::result);
            terminal.result("");
            print(report.table());
            terminal.result("");
            report.conclusions().forEach(terminal::result);
        } else {
            print(report.figures());
            report.conclusions().forEach(terminal::say);
        }
    }

    private void print(RowPack rows) throws IOException {
        result.print(
                sink -> {
                    sink.columns(rows.schema());
                    sink.rows(rows);
                },
                terminal);
    }
}
