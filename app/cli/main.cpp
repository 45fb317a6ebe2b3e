#include "app/cli/command.h"

#include <QCoreApplication>

#include <algorithm>
#include <array>

using namespace topicscope;

namespace {

constexpr auto commands = std::to_array<Command>({
    {"topics", "List, describe, create, grow and delete topics", "List, describe, create, grow and delete topics.",
     cli::topics},
    {"brokers", "List the brokers with their replicas, sizes and disks",
     "List the brokers with their leaders, replicas, bytes on disk and free space.", cli::brokers},
    {"balance", "Plan and carry out replica moves",
     "Plan replica moves, carry them out under a throttle, and elect preferred leaders.", cli::balance},
    {"rates", "Print live or past rates for each partition",
     "Print each partition's rate, from its end offset or its counters. Nothing is consumed.", cli::rates},
    {"route", "Print the partition that a client gives each key",
     "Print the partition that a client gives each key. Needs no cluster.", cli::route},
    {"lab", "Predict a scenario, or run it on real producers",
     "Predict a scenario's spread, and with --run prove it on real producers.", cli::lab},
    {"consume", "Read, search or tail records",
     "Print records, one value a line. It commits nothing, and leaves no group or subscription.", cli::consume},
    {"produce", "Send records from a file, standard input or a template",
     "Check the whole input, then send its records. From a terminal, send each line as it is typed.", cli::produce},
    {"query", "Run SQL over topics", "Run one SELECT over topics: filter, group and join their decoded records.",
     cli::query},
    {"copy", "Copy records to another topic, or redrive dead letters",
     "Send a topic's committed records to a topic on any cluster, in the order of the log.", cli::copy},
    {"diagnose", "Explain a topic's skew, and preview another key or a resize",
     "Say why a topic is skewed, who wrote it, and what another key or more partitions would do.", cli::diagnose},
    {"producers", "Show which producers write a topic, and how",
     "List a Kafka topic's producers from its batches: their share, partitions, batching and compression.",
     cli::producers},
    {"groups", "List, describe, reset and delete consumer groups or subscriptions",
     "List, describe, reset and delete consumer groups, or Pulsar's subscriptions.", cli::groups},
    {"schemas", "List, compare, check, register and delete a registry's schemas",
     "Read and change a Confluent-compatible schema registry. Only --topics needs the brokers.", cli::schemas},
    {"configs", "Describe and change configs, quotas, SCRAM users and policies",
     "Describe and change the configs of topics, brokers, users and clients, or Pulsar's policies.", cli::configs},
    {"acls", "List, add and remove ACLs, and say what a user may do",
     "List, add and remove Kafka's ACLs, singly or by role, and say what they let a user do.", cli::acls},
    {"connect", "List and change Kafka Connect's connectors",
     "List, create, change, pause, restart and delete connectors. It needs no brokers.", cli::connect},
    {"transactions", "List transactions, and find and abort those that hang",
     "List and describe Kafka's transactions, and find and abort hanging transactions, which no coordinator tracks any "
     "longer.",
     cli::transactions},
    {"watch", "Print problems as they appear and clear, and record the history",
     "Watch a cluster without a window: print its problems, record its history, and write metrics for Prometheus.",
     cli::watch},
    {"report", "Write a report of problems, traffic and changes",
     "Write a report on a cluster, a topic or a group, as Markdown or as one HTML page with charts.", cli::report},
});

} // namespace

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    useBundledPlugins();
    return leave(runProgram("topicscope-cli", commands));
}
