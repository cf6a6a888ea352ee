package dev.freshet.adsa.deploy;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.change.TableAdopter;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.connectors.file.SenderNames;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SecuritySettings;
import dev.freshet.records.Messages;
import dev.freshet.records.net.Secret;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.regulator.internal.Endpoint;
import dev.freshet.services.ServiceSettings;
import dev.freshet.services.client.ServicesClient;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Remodeling;
import dev.freshet.warehouse.jdbc.JdbcRemodeling;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A checked pipeline, and where it runs. It turns the file's settings into those of each module.
 *
 * @param warehouseUrl from the command line, in place of the file's whole idea of where the warehouse is
 */
public record Deployment(Plan plan, DataFolder folder, Optional<Secret> warehouseUrl) {
    /** A host and a path, with no other parameter than a user's name and switches that are on or off. */
    private static final Pattern URL_WITHOUT_SECRETS =
            Pattern.compile("[\\w:/. -]+([?&](user=\\w+|\\w+=(true|false)))*");

    /**
     * Reads and plans a pipeline file.
     *
     * @param dataFolder null for the default, beside the file
     */
    public static Deployment read(
            Path file, Map<String, String> environment, @Nullable Path dataFolder, @Nullable String warehouseUrl) {
        Pipeline pipeline = Pipeline.read(file, environment);
        Path folder = dataFolder != null ? dataFolder : defaultFolder(pipeline);
        return new Deployment(
                new PlanRecord(folder).planOf(pipeline),
                new DataFolder(folder),
                Optional.ofNullable(warehouseUrl).map(Secret::new));
    }

    public static Path defaultFolder(Pipeline pipeline) {
        return pipeline.file().resolveSibling(".freshet").resolve(pipeline.name());
    }

    public Pipeline pipeline() {
        return plan.pipeline();
    }

    /** The options that lead another command to this place, each after a space. A URL that may hold a secret is not shown. */
    public String commandOptions() {
        String dataDir = folder.path().equals(defaultFolder(pipeline()))
                ? ""
                : " --data-dir " + Messages.shellWord(folder.path().toString());
        return dataDir
                + warehouseUrl
                        .map(Secret::reveal)
                        .map(url -> " --warehouse "
                                + (URL_WITHOUT_SECRETS.matcher(url).matches() ? Messages.shellWord(url) : "JDBC_URL"))
                        .orElse("");
    }

    /** Another plan in the same place. */
    public Deployment under(Plan other) {
        return new Deployment(other, folder, warehouseUrl);
    }

    public Remodeling remodeling() {
        return remodeling(true);
    }

    /** Through the table services if they run elsewhere. {@code writable} where this process may write the warehouse. */
    public Remodeling remodeling(boolean writable) {
        Optional<URI> services = remoteServices();
        return services.isPresent()
                ? client(services.get()).remodeling(warehouse())
                : new JdbcRemodeling(warehouse(), writable);
    }

    /** Makes table services that run elsewhere serve this plan's tables and views. Others are started with their plan. */
    public void serveTables() {
        remoteServices()
                .ifPresent(services -> client(services).remodeling(warehouse()).serveTables());
    }

    /** The same place, reached through the database's own URL where the pipeline has one. */
    public Deployment withoutServices() {
        return remoteServices().isPresent()
                ? new Deployment(plan, folder, pipeline().warehouse().url())
                : this;
    }

    /** {@code writable} where this process has the warehouse open for writing too. */
    public TableAdopter adopter(boolean writable) {
        return new TableAdopter(plan, () -> remodeling(writable));
    }

    /** The table services of another process, where the pipeline says to use them. */
    public Optional<URI> remoteServices() {
        return warehouseUrl.isPresent()
                ? Optional.empty()
                : pipeline().warehouse().services();
    }

    public DatabaseSettings warehouse() {
        var written = pipeline().warehouse();
        // The file's credentials serve a URL from the command line only if that brings none of its own.
        boolean ownCredentials = warehouseUrl
                .filter(url -> url.reveal().matches("(?is).*([?&]user=|//[^/]*@|^jdbc:duckdb:).*"))
                .isPresent();
        return new DatabaseSettings(
                warehouseUrl.or(written::url).orElse(null),
                ownCredentials ? null : written.user().orElse(null),
                ownCredentials ? null : written.password().orElse(null),
                folder.embeddedWarehouse(),
                pipeline().name(),
                plan.tableSpecs(),
                plan.viewSpecs(),
                written.connections());
    }

    ServiceSettings services(InetSocketAddress address, Optional<Secret> ownerToken) {
        return new ServiceSettings(
                address,
                folder.scratch(),
                pipeline().zone(),
                security().serverTls().orElse(null),
                security().token().orElse(null),
                ownerToken.orElse(null));
    }

    /** For services that the pipeline names by their address. */
    ServicesClient client(URI services) {
        return new ServicesClient(
                services,
                security().clientTls().orElse(null),
                security().token().orElse(null),
                folder.tokenFile(DataFolder.Role.SERVICES));
    }

    /** For the services that run on this data folder. */
    ServicesClient localClient(URI services) {
        Optional<Secret> token = folder.confided(DataFolder.Role.SERVICES).or(security()::token);
        return new ServicesClient(services, security().pinnedTls().orElse(null), token.orElse(null));
    }

    public IngestSecurity ingestSecurity() {
        List<IngestSecurity.Token> tokens = new ArrayList<>();
        security().token().ifPresent(token -> tokens.add(forAllSources(token)));
        security()
                .senders()
                .forEach(sender -> tokens.add(
                        new IngestSecurity.Token(sender.token(), sender.sources(), name -> mayGoBy(sender, name))));
        return new IngestSecurity(security().serverTls().orElse(null), tokens);
    }

    public IngestSecurity.Token forAllSources(Secret token) {
        Set<String> sources = plan.sources().stream().map(SourceSpec::name).collect(Collectors.toSet());
        return new IngestSecurity.Token(token, sources);
    }

    /** How to reach a staging area, with this token or else the pipeline's. */
    public Endpoint endpoint(InetSocketAddress address, Optional<Secret> token) {
        return new Endpoint(
                address,
                security().clientTls().orElse(null),
                token.or(security()::token).orElse(null));
    }

    /** The same for the staging area that runs on this data folder. */
    public Endpoint localEndpoint(InetSocketAddress address, Optional<Secret> token) {
        return new Endpoint(
                address,
                security().pinnedTls().orElse(null),
                token.or(security()::token).orElse(null));
    }

    private static boolean mayGoBy(SecuritySettings.Sender holder, String name) {
        return name.equals(holder.name())
                || name.startsWith(holder.name() + "/")
                || holder.sources().stream().anyMatch(source -> SenderNames.isOfSource(name, source));
    }

    public SecuritySettings security() {
        return pipeline().security();
    }
}
