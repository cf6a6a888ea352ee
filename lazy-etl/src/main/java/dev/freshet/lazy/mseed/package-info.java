/**
 * miniSEED 2 and 3. The reader is written by hand, since the one Java library for the format misreads many public
 * files.
 *
 * <p>{@code MiniSeedFormat} walks a file with a {@code SeedRecordReader}, which sees each record through a
 * {@code RecordBuffer}. {@code Version2Parser} or {@code Version3Parser} reads its {@code SeedHeader}, and its
 * {@code SampleEncoding} decodes the samples, in most files by way of {@code SteimDecoder}.
 */
@NullMarked
package dev.freshet.lazy.mseed;

import org.jspecify.annotations.NullMarked;
