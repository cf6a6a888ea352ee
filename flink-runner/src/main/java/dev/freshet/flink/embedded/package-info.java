/**
 * What a cluster within Freshet's own process needs. {@code StateFolder} holds its checkpoints, through a
 * {@code FolderFileSystem} so that the folder can be moved, and {@code ClosedCluster} keeps its REST port shut.
 */
@NullMarked
package dev.freshet.flink.embedded;

import org.jspecify.annotations.NullMarked;
