package dev.freshet.flink.embedded;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.rest.handler.legacy.ExecutionGraphCache;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;

/** A cluster whose REST port answers nothing. As Flink has it, anybody on the machine could submit code there. */
public final class ClosedCluster extends MiniCluster {
    public ClosedCluster(MiniClusterConfiguration settings) {
        super(settings);
    }

    @Override
    protected DispatcherResourceManagerComponentFactory createDispatcherResourceManagerComponentFactory() {
        RestEndpointFactory<DispatcherGateway> noRoutes =
                (settings, dispatcher, resources, blobs, executor, metrics, election, onFatal) -> {
                    RestHandlerConfiguration rest = RestHandlerConfiguration.fromConfiguration(settings);
                    ExecutionGraphCache graphs = RestEndpointFactory.createExecutionGraphCache(rest);
                    return new WebMonitorEndpoint<>(
                            dispatcher,
                            settings,
                            rest,
                            resources,
                            blobs,
                            executor,
                            metrics,
                            election,
                            graphs,
                            onFatal) {
                        @Override
                        protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> initializeHandlers(
                                CompletableFuture<String> address) {
                            return new ArrayList<>();
                        }
                    };
                };
        return new DefaultDispatcherResourceManagerComponentFactory(
                DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
                StandaloneResourceManagerFactory.getInstance(),
                noRoutes);
    }
}
