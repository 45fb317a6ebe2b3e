<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.topicscope.Topicscope</id>
  <name>Topicscope</name>
  <summary>Explore Kafka and Pulsar clusters, partition by partition</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>Topicscope shows where a cluster's traffic goes, why it goes there, and what a change would do. It needs no agent
      on the brokers.</p>
    <ul>
      <li>A map of the cluster, a ranked list of its problems, and plans to rebalance it</li>
      <li>Live rates for every partition, and the lag of consumer groups</li>
      <li>The cause of a skewed topic, and a preview of growing it</li>
      <li>A lab that predicts where any client puts a key</li>
      <li>Searching, querying, copying and producing messages</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.topicscope.Topicscope.desktop</launchable>
  <provides>
    <binary>topicscope</binary>
    <binary>topicscope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
