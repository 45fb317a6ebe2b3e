// Asks librdkafka, by producing to its mock cluster: null and empty keys are decided outside its partitioner functions.
// The output format is in README.md.
#include <QByteArray>

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <algorithm>
#include <iostream>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace {

using Keys = std::vector<std::optional<std::string>>;

void notePartition(rd_kafka_t* /*client*/, const rd_kafka_message_t* message, void* /*opaque*/)
{
    if (message->err) {
        qFatal("%s", rd_kafka_err2str(message->err));
    }
    static_cast<std::set<int>*>(message->_private)->insert(message->partition);
}

std::string answers(const char* setting, int count, const Keys& keys)
{
    rd_kafka_conf_t* conf = rd_kafka_conf_new();
    rd_kafka_conf_set(conf, "test.mock.num.brokers", "1", nullptr, 0);
    rd_kafka_conf_set(conf, "log_level", "3", nullptr, 0);
    rd_kafka_conf_set(conf, "partitioner", setting, nullptr, 0);
    rd_kafka_conf_set_dr_msg_cb(conf, notePartition);
    rd_kafka_t* client = rd_kafka_new(RD_KAFKA_PRODUCER, conf, nullptr, 0);
    rd_kafka_mock_topic_create(rd_kafka_handle_mock_cluster(client), "t", count, 1);
    rd_kafka_topic_t* topic = rd_kafka_topic_new(client, "t", nullptr);

    std::vector<std::set<int>> seen(keys.size());
    for (int round = 0; round < 12; ++round) {
        for (size_t i = 0; i < keys.size(); ++i) {
            rd_kafka_produce(topic, RD_KAFKA_PARTITION_UA, 0, nullptr, 0, keys[i] ? keys[i]->data() : nullptr,
                             keys[i] ? keys[i]->size() : 0, &seen[i]);
        }
        rd_kafka_flush(client, 30'000);
        // Longer than a sticky partition lasts.
        std::this_thread::sleep_for(std::chrono::milliseconds(15));
    }
    rd_kafka_topic_destroy(topic);
    rd_kafka_destroy(client);

    std::string line;
    for (const auto& partitions : seen) {
        line += (line.empty() ? "" : " ") + (partitions.size() == 1 ? std::to_string(*partitions.begin()) : "*");
    }
    return line;
}

} // namespace

int main()
{
    Keys keys;
    for (std::string line; std::getline(std::cin, line);) {
        keys.push_back(line == "null" ? std::nullopt : std::optional(QByteArray::fromHex(line.c_str()).toStdString()));
    }
    std::cout << "# librdkafka " << rd_kafka_version_str() << '\n';
    for (const char* setting :
         {"consistent_random", "consistent", "murmur2_random", "murmur2", "fnv1a_random", "fnv1a", "random"}) {
        std::string id =
            std::string(setting) == "consistent_random" ? "librdkafka" : std::string("librdkafka-") + setting;
        std::ranges::replace(id, '_', '-');
        for (const int count : {7, 12, 50, 997}) {
            std::cout << "keyed\t" << id << '\t' << count << '\t' << answers(setting, count, keys) << '\n';
        }
    }
}
