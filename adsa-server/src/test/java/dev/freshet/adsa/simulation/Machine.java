package dev.freshet.adsa.simulation;

import dev.freshet.adsa.log.MemoryDisk;
import dev.freshet.records.FreshetException;
import dev.freshet.records.log.DiskBudget;

/** A process with a disk. It starts again after every crash, and after every stop that a fault explains. */
abstract class Machine {
    final MemoryDisk disk = new MemoryDisk();
    final Chance chance;
    private boolean running;

    Machine(Chance chance) {
        this.chance = chance;
    }

    abstract void start();

    abstract void work();

    /** Forgets all that the process held in memory. A start that failed half way ends here too. */
    abstract void die();

    /** Whether the product is right to stop with this, given the faults so far. */
    abstract boolean isExplained(FreshetException stop);

    final boolean isRunning() {
        return running;
    }

    final void step() {
        troubleDisk();
        try {
            if (!running) {
                start();
                running = true;
            } else if (chance.strikes(Fault.CRASH)) {
                crash();
            } else {
                work();
            }
        } catch (Crash e) {
            crash();
        } catch (FreshetException stop) {
            if (!stop.getMessage().contains(MemoryDisk.FAULT) && !isExplained(stop)) {
                throw stop;
            }
            crash();
        }
    }

    private void crash() {
        running = false;
        die();
        disk.operationsLeft = Long.MAX_VALUE;
        if (chance.strikes(Fault.POWER_CUT)) {
            disk.losePower(chance.random);
        }
    }

    private void troubleDisk() {
        if (chance.strikes(Fault.CRASH_AT_DISK_OPERATION)) {
            disk.operationsLeft = chance.below(10);
        } else if (chance.strikes(Fault.FAILED_SYNC)) {
            disk.syncsFail = true;
        } else if (chance.strikes(Fault.FULL_DISK)) {
            disk.writesFail = chance.oneIn(2);
            disk.freeBytes = disk.writesFail ? Long.MAX_VALUE : chance.below(2) * DiskBudget.LOG.reserveBytes();
        } else if (chance.oneIn(running ? 30 : 3)) {
            disk.syncsFail = false;
            disk.writesFail = false;
            disk.freeBytes = Long.MAX_VALUE;
        }
    }
}
