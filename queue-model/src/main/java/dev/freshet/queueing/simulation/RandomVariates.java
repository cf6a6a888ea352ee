package dev.freshet.queueing.simulation;

import java.util.SplittableRandom;

/** The random variates of a simulation, all from one seed. */
final class RandomVariates {
    /** A binomial count of this variance is ten deviations from its bounds, so one normal draw can stand for it. */
    private static final double NEARLY_NORMAL_VARIANCE = 100;

    private final SplittableRandom random;

    RandomVariates(long seed) {
        this.random = new SplittableRandom(seed);
    }

    double uniform() {
        return random.nextDouble();
    }

    /** A gamma variate, which is constant at an SCV of 0 and exponential at 1. */
    double time(double mean, double scv) {
        if (scv == 0 || mean == 0) {
            return mean;
        }
        return mean * (scv == 1 ? random.nextExponential() : scv * gamma(1 / scv));
    }

    /** A geometric variate, from 1. */
    long burst(double mean) {
        return mean == 1 ? 1 : 1 + (long) (-random.nextExponential() / StrictMath.log1p(-1 / mean));
    }

    /** Each row becomes the whole part of the gain, and one more by chance. */
    long multiply(long rows, double gain) {
        long result = rows * (long) gain;
        double fraction = gain % 1;
        double variance = rows * fraction * (1 - fraction);
        if (variance > NEARLY_NORMAL_VARIANCE) {
            return result + Math.round(rows * fraction + Math.sqrt(variance) * random.nextGaussian());
        }
        for (long row = 0; fraction > 0 && row < rows; row++) {
            result += uniform() < fraction ? 1 : 0;
        }
        return result;
    }

    /**
     * A gamma variate, by Marsaglia and Tsang's method. Commons Math's sampler needs one of its own generators, which
     * are slower.
     */
    private double gamma(double shape) {
        if (shape < 1) {
            return gamma(shape + 1) * StrictMath.exp(-random.nextExponential() / shape);
        }
        double centre = shape - 1.0 / 3;
        while (true) {
            double normal = random.nextGaussian();
            double root = 1 + normal / Math.sqrt(9 * centre);
            double cube = root * root * root;
            if (root > 0
                    && -random.nextExponential() < normal * normal / 2 + centre * (1 - cube + StrictMath.log(cube))) {
                return centre * cube;
            }
        }
    }
}
