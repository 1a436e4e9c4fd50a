<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:content="http://purl.org/rss/1.0/modules/content/">
 <channel>
  <title>Harbour Hall</title>
  <link>https://example.org/hall/</link>
  <description>A made-up community hall, with its classes.</description>
  <language>en</language>
  <atom:link rel="self" type="application/rss+xml" href="https://example.org/hall/index.xml"/>
  <item>
   <title>Open day</title>
   <link>https://example.org/hall/news/open-day/</link>
   <guid>https://example.org/hall/news/open-day/</guid>
   <pubDate>Sat, 11 Apr 2026 10:00:00 +0100</pubDate>
   <category>events</category>
   <category>building</category>
   <description>&lt;p&gt;Try every class for nothing. &lt;img src=&quot;https://example.org/hall/news/open-day/plan.svg&quot; alt=&quot;The plan&quot; /&gt;&lt;/p&gt;
</description>
   <content:encoded>&lt;p&gt;Try every class for nothing. &lt;img src=&quot;https://example.org/hall/news/open-day/plan.svg&quot; alt=&quot;The plan&quot; /&gt;&lt;/p&gt;
</content:encoded>
  </item>
  <item>
   <title>The roof is mended</title>
   <link>https://example.org/hall/news/roof/</link>
   <guid>https://example.org/hall/news/roof/</guid>
   <pubDate>Tue, 03 Feb 2026 00:00:00 +0000</pubDate>
   <category>building</category>
   <description>&lt;p&gt;The slates are back, and the rain stays outside.&lt;/p&gt;
</description>
   <content:encoded>&lt;p&gt;The slates are back, and the rain stays outside.&lt;sup class=&quot;footnote-reference&quot;&gt;&lt;a href=&quot;https://example.org/hall/news/roof/#1&quot; id=&quot;fnref:1:1&quot;&gt;1&lt;/a&gt;&lt;/sup&gt;&lt;/p&gt;
&lt;h2 id=&quot;costs&quot;&gt;Costs&lt;a class=&quot;anchor&quot; href=&quot;https://example.org/hall/news/roof/#costs&quot; aria-label=&quot;Link to: Costs&quot;&gt;&lt;/a&gt;&lt;/h2&gt;
&lt;p&gt;The area was &lt;span class=&quot;math&quot;&gt;&lt;math display=&quot;inline&quot;&gt;&lt;semantics&gt;&lt;mrow&gt;&lt;msup&gt;&lt;mi&gt;a&lt;/mi&gt;&lt;mn&gt;2&lt;/mn&gt;&lt;/msup&gt;&lt;/mrow&gt;&lt;annotation encoding=&quot;application/x-tex&quot;&gt;a^2&lt;/annotation&gt;&lt;/semantics&gt;&lt;/math&gt;&lt;/span&gt; metres, paid for by the autumn raffle.&lt;/p&gt;
&lt;div class=&quot;footnote-definition&quot; id=&quot;1&quot;&gt;&lt;sup class=&quot;footnote-definition-label&quot;&gt;1&lt;/sup&gt;
&lt;p&gt;Mostly. &lt;a href=&quot;https://example.org/hall/news/roof/#fnref:1:1&quot; class=&quot;footnote-back&quot; role=&quot;doc-backlink&quot; aria-label=&quot;Back to the text&quot;&gt;↩︎&lt;/a&gt;&lt;/p&gt;
&lt;/div&gt;
</content:encoded>
  </item>
 </channel>
</rss>